package rigbay.system.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import rigbay.system.Child;

/** A job under {@code rigbay run}, compared with the same job started directly. */
class TransparencyTest extends JobFixture {
  @Test
  void argumentsAndEnvironmentArriveByteForByteInAnyLocale() throws Exception {
    for (String locale : List.of("C", "C.UTF-8", "xx_XX.not-installed")) {
      bash("""
          echo --wait > options
          job=(sh -c 'cat /proc/$$/cmdline > $0.arguments; cat /proc/$$/environ > $0.environment')
          odd=($'\\xff\\xfe' 'café 渲染' '' ' ' @options '$HOME' '*' $'a\\nb' '"q"' -- --help
               --config '${env:HOME}' -J-Xmx1 "$(printf %%0100000d 0)")
          variables=(LC_ALL=%s 'odd-name.x=1' $'RAW\\xe9=\\xe9\\xff\\n' EMPTY= PWD=/not/here
                     JAVA_TOOL_OPTIONS=-XX:+UseG1GC _JAVA_OPTIONS=-Xbad CLASSPATH=/nowhere)
          env "${variables[@]}" "${job[@]}" direct "${odd[@]}"
          env "${variables[@]}" rigbay run -- "${job[@]}" leased "${odd[@]}" 2> complaints
          rigbay run --dry-run | sed -n 's/^\\([A-Za-z0-9_]*\\)=.*/\\1/p' > declared
          """
              .formatted(locale))
          .exits(0);

      assertThat(bytes("complaints")).isEmpty();
      assertThat(bytes("leased.arguments").replace("\0leased\0", "\0direct\0"))
          .contains("\0\u00ff\u00fe\0") // Not UTF-8.
          .isEqualTo(bytes("direct.arguments"));
      List<String> declared = bytes("declared").lines().toList();
      assertThat(declared).contains("HOUDINI_OCL_VENDOR", "RIGBAY_DEVICES");
      var passed = new ArrayList<>(List.of(bytes("leased.environment").split("\0")));
      assertThat(passed).contains("HOUDINI_OCL_VENDOR=Acme");
      passed.removeIf(entry -> declared.contains(entry.substring(0, entry.indexOf('='))));
      assertThat(passed).containsExactly(bytes("direct.environment").split("\0"));
    }
  }

  @Test
  void theJobInheritsTheCallersSignalsLimitsAndDescriptors() throws Exception {
    bash("""
        umask 027; ulimit -S -n 200; ulimit -S -s 4000; exec 7< /dev/zero
        odd='env --ignore-signal=HUP,PIPE,CHLD --block-signal=USR2 nice -n 3'
        look() {
          $odd "$@" grep -E '^(Umask|Sig(Blk|Ign)|NSpgid|NSsid|Cpus_allowed|Max )' -h \\
            /proc/self/status /proc/self/limits
          "$@" sh -c 'nice; pwd -P; cd /proc/$$/fd; echo *; readlink 7' <&-
        }
        look > direct
        look rigbay run -- > leased
        """)
        .exits(0);
    // The two descriptors more are the locks of its entry in the history, and of the card.
    assertThat(bytes("leased"))
        .contains("0027", "/dev/zero")
        .isEqualTo(bytes("direct").replace(" 1 2 ", " 1 100 101 2 "));
  }

  @Test
  void streamsAndTheExitStatusPassThrough() throws Exception {
    byte[] noise = new byte[1 << 20];
    new Random(1).nextBytes(noise);
    Files.write(sandbox.work().resolve("in"), noise);
    bash("cat in | rigbay run sh -c 'tee /dev/fd/2; exit 42' > out 2> err").exits(42);
    assertThat(sandbox.work().resolve("out")).hasBinaryContent(noise);
    assertThat(sandbox.work().resolve("err")).hasBinaryContent(noise);
    sandbox.rigbay("run", "--", "sh", "-c", "kill -KILL $$").exits(128 + 9);
  }

  @Test
  void signalsToRigbayReachTheJob() throws Exception {
    Child job =
        bash(
            """
            exec env --default-signal=HUP rigbay run -- sh -c '
              trap "echo got USR1" USR1; trap "echo got HUP" HUP; trap "exit 5" TERM
              echo ready; while :; do sleep 0.05; done'
            """);
    job.prints("ready");
    for (String name : List.of("USR1", "HUP")) {
      signal(name, job.process().pid());
      job.prints("got " + name);
    }
    signal("TERM", job.process().pid());
    job.exits(5);

    Child plain = holder("");
    signal("TERM", plain.process().pid());
    plain.exits(128 + 15);
  }

  @Test
  void aJobsEndDisturbsNoSuspendedProcessOfADaemonThatRanIt() throws Exception {
    Child daemon =
        bash(
            """
            exec setsid bash -c '
              sleep 600 & echo $! > other.pid; kill -STOP $!
              until grep -q "State:.T" /proc/$!/status; do sleep 0.01; done
              rigbay run -- true; echo finished; read line'
            """);
    daemon.prints("finished");
    assertThat(state(process("other"))).isEqualTo('T');
  }

  @Test
  void aJobThatCannotStartSaysWhyAndFreesItsCard() throws Exception {
    bash("""
        echo 'touch ran' > plain; cp plain bare; printf '#!/bin/sh\\r\\n' > crlf; chmod +x bare crlf
        """)
        .exits(0);
    assertThat(refusal("no-such-program", 127)).contains("no-such-program", "not found");
    assertThat(refusal("./plain", 126)).contains("Permission denied");
    assertThat(refusal("./bare", 126)).contains("#!");
    assertThat(refusal("./crlf", 126)).contains("Windows line ending");
    assertThat(sandbox.work().resolve("ran")).doesNotExist();

    holder("--wait 0");
    assertThat(refusal("no-such-program", 127)).doesNotContain("waiting");
    assertThat(bash("own=$(command -v rigbay); PATH=$PWD $own run --wait 0 -- ls").exits(127).err())
        .contains("not found");
  }

  @Test
  void textThatIsNotAsciiWorksInTheCLocale() throws Exception {
    Child job =
        bash("""
            cat > 'mäsh 渲.toml' <<'END'
            [devices.gpu.plain]
            [devices.gpu."zéro".tags]
            houdini_ocl = "GPU:Société 渲:0"
            END
            LC_ALL=C rigbay --config 'mäsh 渲.toml' run --device 'gpu,name=zéro' -- \\
              printenv HOUDINI_OCL_VENDOR LC_ALL
            """)
            .exits(0);
    assertThat(job.out()).isEqualTo("Société 渲\nC\n");
  }

  @Test
  void aDryRunShowsEachChangeWithItsOriginAndStartsNothing() throws Exception {
    configure(ONE_CARD.replace("Acme", ""));
    sandbox.environment().put("HOUDINI_OCL_VENDOR", "inherited");
    String shown = sandbox.rigbay("run", "--dry-run", "--", "touch", "ran").exits(0).out();
    assertThat(shown)
        .containsPattern("(?m)^HOUDINI_OCL_DEVICENUMBER=0  # .*houdini_ocl")
        .contains("unset HOUDINI_OCL_VENDOR  # ", "declared");
    assertThat(sandbox.work().resolve("ran")).doesNotExist();
    sandbox.rigbay("run", "--", "printenv", "HOUDINI_OCL_VENDOR").exits(1);
  }

  @Test
  void aDryRunWhoseOutputIsLostFails() throws Exception {
    assertThat(bash("rigbay run --dry-run -- x > /dev/full").exits(70).err())
        .contains("cannot write to standard output");
  }

  @Test
  void badUsageAndImpossibleRequestsStartNothing() throws Exception {
    assertThat(sandbox.rigbay("run").exits(2).err()).contains("needs a job");
    assertThat(sandbox.rigbay("run", "--leftovers", "keep", "--", "touch", "ran").exits(2).err())
        .contains("hold, kill or ignore");
    sandbox.rigbay("run", "--device", "gpu:2", "--", "touch", "ran").exits(69);
    configure("[devices.gpu.only.resources]\nmemm = 1\n");
    sandbox.rigbay("run", "--", "touch", "ran").exits(78);
    assertThat(sandbox.work().resolve("ran")).doesNotExist();
  }

  private String refusal(String program, int status) throws Exception {
    return sandbox.rigbay("run", "--", program).exits(status).err();
  }

  private String bytes(String file) throws IOException {
    return Files.readString(sandbox.work().resolve(file), ISO_8859_1);
  }
}
