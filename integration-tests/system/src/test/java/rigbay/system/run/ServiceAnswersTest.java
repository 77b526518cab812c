package rigbay.system.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rigbay.simulator.Card;
import rigbay.simulator.Platform;
import rigbay.simulator.Renderer;
import rigbay.spi.TagResolver;
import rigbay.spi.TagResolver.Job;
import rigbay.system.Child;
import rigbay.system.Sandbox;
import rigbay.system.swap.PluginJar;

/** The service answers as a command's own Java would, or else declines. */
class ServiceAnswersTest extends ServedFixture {
  @Test
  void everyCommandPrintsAndExitsAsItDoesWithNoService() throws Exception {
    holder("--device gpu,name=gpu0");
    String script =
        """
        try() { rigbay "$@" 2>&1 | sed -E 's/ \\([0-9a-z ]+s\\)//; s/SINCE +/SINCE /; s/^RIGBAY_LEASE=.*//'; echo "status ${PIPESTATUS[0]}"; }
        try status; try status --json; try devices; try devices --json; try status --nonsense
        try run --dry-run; try run --device gpu:3 true; try run --wait 0 --device gpu:2 true
        try run --device 'gpu,mem>=x' true; try run nowhere; try run --help; try run sh -c 'exit 9'
        rigbay status > /dev/full; echo "status $?"; rigbay devices >&-; echo "status $?"
        """;
    Child served = bash(script).exits(0);
    assertThat(job("", "").exits(0).err()).contains(ANSWERED);
    service.kill();

    Child alone = bash(script).exits(0);

    assertThat(served.out())
        .contains("status 69", "status 75", "status 127", "status 9")
        .isEqualTo(alone.out());
    assertThat(served.err()).isEqualTo(alone.err());
    assertThat(job("", "").exits(0).err()).contains("as the service is not running in");
  }

  @Test
  void noCommandThatItAnswersNeedsAJava() throws Exception {
    sandbox.environment().put("JAVA_HOME", "/nowhere");

    Child job = job("", "").exits(0);

    assertThat(job.out()).isEqualTo(on(0));
    assertThat(job.err())
        .hasLineCount(1)
        .contains(
            bash("uname -n").exits(0).out().strip()
                + ": gpu0 ("
                + CARDS[0].uuid()
                + " at "
                + CARDS[0].pci()
                + "), after ");
    bash("rigbay status && rigbay devices --refresh").exits(0);
  }

  @Test
  void eachJobIsSteeredAndBoundedByItsOwnEnvironment() throws Exception {
    for (String bound : List.of("CUDA_VISIBLE_DEVICES=1", "REDSHIFT_GPUDEVICES=1", "A=b")) {
      Child job = job(bound, "").exits(0);

      assertThat(job.err()).contains(ANSWERED);
      assertThat(job.out()).isEqualTo(on(bound.equals("A=b") ? 0 : 1));
    }
    assertThat(job("SLURM_JOB_ID=5 SLURMD_NODENAME=n", "").exits(69).err())
        .contains(ANSWERED, "given no GPU");
  }

  @Test
  void aLargeEnvironmentAndManyLocksGetThrough() throws Exception {
    configure(
        "[device_type_definitions.seat]\n[devices.seat]\n"
            + IntStream.range(0, 300)
                .mapToObj(i -> "s" + i + " = {}\n")
                .collect(Collectors.joining()));
    onceAnswered();

    Child job =
        bash(
            """
            for i in $(seq 10); do export BIG$i=$(head -c 100000 /dev/zero | tr '\\0' x); done
            rigbay run --verbose --device seat:300 -- sh -c 'echo ${#BIG10}; ls -l /proc/$$/fd | grep -c "\\.lock"'
            """);

    assertThat(job.exits(0).out()).isEqualTo("100000\n300\n");
    assertThat(job.err()).contains(ANSWERED);
  }

  @Test
  void itDeclinesTextInAnotherEncodingThanItsOwn() throws Exception {
    bash("localedef -i en_US -f ISO-8859-1 ./latin").exits(0);
    String latin = "LOCPATH=$PWD LC_ALL=latin";

    assertDeclined(job(latin, "--label $'caf\\351'"), "another encoding", 0);
    assertThat(job(latin, "--label cafe").exits(0).err()).contains(ANSWERED);
    assertThat(job("LC_ALL=C", "--label café").exits(0).err()).contains(ANSWERED);
    assertThat(bash("rigbay history").exits(0).out().split("café", -1)).hasSize(3);
  }

  @Test
  void aToolThatFailsItIsTriedFromTheCommandsOwnPath() throws Exception {
    bash("mkdir broken; ln -s /bin/false broken/lstopo-no-graphics").exits(0);
    service.kill();
    sandbox.environment().remove("RIGBAY_TOPOLOGY");
    String path = sandbox.environment().get("PATH");
    sandbox.environment().put("PATH", sandbox.work().resolve("broken") + ":" + path);
    service = sandbox.serve();

    assertThat(bash("rigbay devices").exits(0).err()).contains("NUMA nodes and CPUs are not shown");
    sandbox.environment().put("PATH", "/a/module/bin:" + path);
    assertThat(bash("rigbay devices").exits(0).err()).isEmpty();
  }

  @Test
  void itDeclinesACommandWithOtherDriversSettingsOrFiles() throws Exception {
    bash("mkdir empty; echo \"[devices.gpu.mine]\npci = '%s'\" > other.toml; cp -a '%s' copy"
            .formatted(CARDS[1].pci(), Sandbox.HOME))
        .exits(0);

    assertDeclined(job("OCL_ICD_VENDORS=$PWD/empty", ""), "another OCL_ICD_VENDORS", 0);
    assertDeclined(job("RIGBAY_PLUGINS=$PWD/empty", ""), "another RIGBAY_PLUGINS", 0);
    assertDeclined(job("RIGBAY_CONFIG=other.toml", ""), "another RIGBAY_CONFIG", 1);
    assertDeclined(job("", "--config <(cat other.toml)"), "another --config", 1);
    assertDeclined(job("PATH=$PWD/copy/bin:$PATH", ""), "another installation", 0);
    assertDeclined(job("rigbay run --device gpu,name=gpu1 --", ""), "is inside a job", 1);
    assertDeclined(
        bash(
            "printf '#!/bin/sh\\n"
                + cuda
                + "' > job; chmod +x job; rigbay run --verbose /dev/fd/7 7< job"),
        "/dev/fd/7 is another file in each process",
        0);
  }

  @Test
  void itDeclinesACommandInOtherNamespacesOrGroups() throws Exception {
    assumeTrue(bash("unshare -m true").status() == 0, "only root can make namespaces");

    assertDeclined(job("unshare -m", ""), "other mounts", 0);
    assertDeclined(job("setpriv --groups 64005", ""), "other groups", 0);
  }

  @Test
  void itDeclinesACommandThatMayOpenOtherDevices() throws Exception {
    String folder =
        "mount -t tmpfs none /dev; mknod -m 666 /dev/null c 1 3; mknod -m 400 /dev/card c 1 3";
    assumeTrue(
        bash("unshare -m sh -ec '" + folder + "'").status() == 0, "only root can make devices");
    service.kill();

    // Without its capabilities, root may only read that node.
    Child both =
        bash(
            """
            exec unshare -m bash -ec '%s; rigbay serve --no-web 2> log &
              until grep -q answering log; do sleep 0.1; done
              rigbay run --verbose true
              setpriv --bounding-set -dac_override rigbay run --verbose true; kill $!; wait'
            """
                .formatted(folder));

    assertThat(both.exits(0).err()).contains(ANSWERED, "only one of the two may open /dev/card");
  }

  @Test
  void aRelativePathThatBothHaveIsTheSameFileOnlyInTheSameFolder() throws Exception {
    service.kill();
    sandbox.environment().put("RIGBAY_CONFIG", "mine.toml");
    bash("mkdir there; touch mine.toml; echo \"[devices.gpu.mine]\npci = '%s'\" > there/mine.toml"
            .formatted(CARDS[1].pci()))
        .exits(0);
    sandbox.serve();

    assertThat(onceAnswered()).isEqualTo(on(0));
    assertDeclined(job("cd there;", ""), "in another folder", 1);
  }

  @Test
  void anEditOfTheConfigReachesTheVeryNextJobAndABadOneIs78() throws Exception {
    assertThat(onceAnswered()).isEqualTo(on(0));

    configure("[devices.gpu.mine]\npci = '" + CARDS[1].pci() + "'\n");
    assertThat(job("", "").exits(0).out()).isEqualTo(on(1));
    assertThat(onceAnswered()).isEqualTo(on(1));

    configure("what is this");
    assertThat(job("", "").exits(78).err()).contains("config.toml:1: bad TOML");
    service.prints("bad TOML");
    job("", "").exits(78);
  }

  @Test
  void aQuarantineReachesTheVeryNextJob() throws Exception {
    sandbox.rigbay("quarantine", "add", "gpu0").exits(0);

    Child job = job("", "").exits(0);

    assertThat(job.out()).isEqualTo(on(1));
    assertThat(job.err()).contains(ANSWERED);
  }

  @Test
  void aSwappedResolverReachesTheVeryNextJob() throws Exception {
    String shot = "SHOT=a rigbay run --verbose printenv SHOT_WAS";
    install(Echo.class, "8.0.0");
    assertThat(bash(shot).exits(0).out()).isEqualTo("a\n");
    onceAnswered();
    Child served = bash(shot.replace("=a", "=b")).exits(0);
    assertThat(served.out() + served.err()).contains("b\n", ANSWERED);

    install(Nosy.class, "9.0.0");
    assertThat(bash(shot).exits(0).out()).isEqualTo("a!\n");
    Child.eventually("the swap", () -> bash(shot).exits(0).err().contains("calls System.getenv"));
    assertThat(bash(shot).exits(0).out()).isEqualTo("a!\n");
  }

  @Test
  void aDeadCardSendsNoJobToItsNeighbourWhereOnlyAnIndexNamesThem() throws Exception {
    Card[] radeons = {
      Card.amd(5).withoutRocmId(), Card.amd(6).withoutRocmId(), Card.amd(7).withoutRocmId()
    };
    machine.driver("amd", Platform.amd(radeons));
    String run =
        "rigbay run --verbose --device gpu,pci="
            + radeons[1].pci()
            + " "
            + machine.renderer(Renderer.HIP);
    assertThat(bash(run).exits(0).out()).isEqualTo(radeons[1].uuid() + "\n");

    machine.lists("amd", Platform.amd(radeons[1], radeons[2]));

    Child job = bash(run).exits(0);
    assertThat(job.out()).isEqualTo(radeons[1].uuid() + "\n");
    assertThat(job.err()).contains(ANSWERED);
  }

  @Test
  void aWarmJobLoadsNoDriverAndOneAfterAnUpgradeSeesTheNewOne() throws Exception {
    onceAnswered();
    machine.clearLog();
    bash("rigbay run true").exits(0);
    assertThat(machine.log()).isEmpty();

    machine.driver("nvidia", Platform.nvidia(CARDS[1], CARDS[0]));

    assertThat(bash("rigbay run " + machine.renderer(Renderer.HOUDINI)).exits(0).out())
        .isEqualTo(on(0));
  }

  private void install(Class<? extends TagResolver> resolver, String version) throws Exception {
    Path folder = Files.createDirectories(sandbox.folder().resolve("plugins"));
    PluginJar.like("tags-masks", version)
        .type(resolver)
        .file(
            "OSGI-INF/rigbay.tags.masks.DriPrime.xml",
            """
              <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.3.0" name="shot">
                <service><provide interface="rigbay.spi.TagResolver"/></service>
                <implementation class="%s"/>
              </scr:component>
              """
                .formatted(resolver.getName()))
        .writeTo(folder.resolve("masks.jar"));
  }

  private static void assertDeclined(Child job, String reason, int card) throws Exception {
    assertThat(job.exits(0).err()).contains("its own Java, as the service declined", reason);
    assertThat(job.out()).isEqualTo(on(card));
  }

  /** Tells a job what it inherited. */
  public static final class Echo implements TagResolver {
    @Override
    public String tag() {
      return "shot";
    }

    @Override
    public List<String> variables() {
      return List.of("SHOT_WAS");
    }

    @Override
    public Map<String, String> resolve(Job job) {
      return Map.of("SHOT_WAS", job.inherited().getOrDefault("SHOT", ""));
    }
  }

  /** The same, by a way that is right only in the job's own Java. */
  public static final class Nosy implements TagResolver {
    @Override
    public String tag() {
      return "shot";
    }

    @Override
    public List<String> variables() {
      return List.of("SHOT_WAS");
    }

    @Override
    public Map<String, String> resolve(Job job) {
      return Map.of("SHOT_WAS", System.getenv("SHOT") + "!");
    }
  }
}
