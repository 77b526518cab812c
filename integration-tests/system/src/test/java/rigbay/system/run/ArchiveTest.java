package rigbay.system.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rigbay.simulator.Card;
import rigbay.system.Child;
import rigbay.system.RealDriver;
import rigbay.system.opengl.Xvfb;

/** The tar.gz, as somebody installs it. */
class ArchiveTest extends JobFixture {
  @Test
  void itRunsQuietlyOnThisJdkFromAReadOnlyFolderThroughALink() throws Exception {
    everyCommandWorksQuietlyWithNothingWritable();
  }

  @Test
  void itRunsQuietlyOnJdk25() throws Exception {
    Optional<Path> jdk = jdk25();
    assumeTrue(jdk.isPresent(), "there is no JDK 25; ./check --all installs one");
    sandbox.environment().put("JAVA_HOME", jdk.get().toString());
    everyCommandWorksQuietlyWithNothingWritable();

    // With a cache, the JVM also makes and reads an archive of classes.
    sandbox.environment().put("RIGBAY_CACHE", sandbox.folder().resolve("cache").toString());
    assertThat(sourceOfMain(unpack("writable"))).contains("shared objects file");
  }

  @Test
  void javaComesFromTheTreeThenJavaHomeThenThePath() throws Exception {
    Path home = unpack("installed");
    Child found =
        bash("""
            java_in() { mkdir -p "$1/bin"; printf '#!/bin/sh\\necho %%s\\n' $2 > "$1/bin/java"
                        chmod +x "$1/bin/java"; }
            tree='%s'; java_in "$tree/runtime" tree; java_in 'a jdk' home; java_in on-path path
            export JAVA_HOME="$PWD/a jdk" PATH=$PWD/on-path/bin:$PATH
            "$tree/bin/rigbay" --version; rm -r "$tree/runtime"
            "$tree/bin/rigbay" --version
            JAVA_HOME= "$tree/bin/rigbay" --version
            echo 'JAVA_VERSION="11.0.2"' > 'a jdk/release'; "$tree/bin/rigbay" --version
            JAVA_HOME=/nowhere "$tree/bin/rigbay" --version
            """
                .formatted(home))
            .exits(1);
    assertThat(found.out().lines()).containsExactly("tree", "home", "path");
    assertThat(found.err()).contains("11.0.2", "17 or later", "/nowhere");
  }

  @Test
  void theArchiveOfClassesOutlivesConcurrentStartsDamageAndNewJars() throws Exception {
    Path home = unpack("installed");
    List<Child> starts = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      starts.add(bash("'%s/bin/rigbay' run --device gpu:0 -- true".formatted(home)));
    }
    for (Child start : starts) {
      assertThat(start.exits(0).err() + start.out()).isEmpty();
    }
    assertThat(sourceOfMain(home)).contains("shared objects file");

    bash("""
        for archive in "$RIGBAY_CACHE"/classes/*.jsa; do
          chmod u+w "$archive"; dd if=/dev/zero of="$archive" bs=64k seek=1 count=40 conv=notrunc
        done
        """)
        .exits(0);
    assertThat(sourceOfMain(home)).contains("shared objects file");

    bash("touch -d yesterday '%s'/lib/rigbay-cli*.jar".formatted(home)).exits(0);
    assertThat(sourceOfMain(home)).contains("shared objects file");
  }

  @Test
  void theArchiveOfClassesIsWholeOnAMachineWhoseCardsCudaLists() throws Exception {
    simulate().cuda(Card.nvidia(1), Card.nvidia(2));
    assertThat(sourceOf("rigbay.cli.run.JobPlan", unpack("installed")))
        .contains("shared objects file");
  }

  @Test
  void aFullDiskIsNotRememberedAsAJvmThatCannotArchiveClasses() throws Exception {
    assumeTrue(
        bash("mkdir disk && unshare -rm mount -t tmpfs none disk").status() == 0,
        "this user may not mount a tmpfs in a namespace");
    Child seals =
        bash(
            """
            RIGBAY_CACHE=$PWD/disk unshare -rm sh -ec 'mount -t tmpfs -o size=1m none disk
              "$0" --version; ls disk/classes' '%s/bin/rigbay'
            """
                .formatted(unpack("installed")));
    assertThat(seals.exits(0).out()).contains("lock").doesNotContain(".seal");
  }

  @Test
  void everyJarByOthersHasANoticeAndTheLauncherSuitsOldSystems() throws Exception {
    Path home = unpack("installed");
    String notices = Files.readString(home.resolve("licenses/README.txt"));
    try (Stream<Path> files = Files.walk(home)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .filteredOn(name -> name.endsWith(".jar") && !name.startsWith("rigbay-"))
          .hasSizeGreaterThan(10)
          .allSatisfy(name -> assertThat(notices).contains(name.replaceAll("-\\d.*|\\.jar", "")));
    }
    assertThat(home.resolve("licenses/jogamp.txt"))
        .content()
        .contains("Sun Microsystems", "Mark J. Kilgard")
        .doesNotContain("import ");
    assertThat(home.resolve("licenses/apache-felix.txt")).content().contains("Apache Felix");
    assertThat(home.resolve("NOTICE")).isNotEmptyFile();

    String versions = "grep -ao 'GLIBC_2[0-9.]*' '%s/bin/rigbay' | cut -d. -f2".formatted(home);
    assertThat(bash(versions).exits(0).out().lines().map(Integer::valueOf))
        .isNotEmpty()
        .allMatch(minor -> minor <= 17);
  }

  private void everyCommandWorksQuietlyWithNothingWritable() throws Exception {
    sandbox.drivers(RealDriver.POCL).environment().remove("RIGBAY_CONFIG");
    sandbox.environment().remove("RIGBAY_CACHE");
    sandbox.environment().remove("RIGBAY_PLUGINS");
    Path home = unpack("read only é+%41");
    Path link = Files.createDirectory(sandbox.folder().resolve("links")).resolve("rb");
    Files.createSymbolicLink(link, link.getParent().relativize(home.resolve("bin/rigbay")));
    // Nothing is read-only to root.
    String user = admitOtherUsers() ? as(64001) : "";
    bash("chmod 1777 . ..; chmod -R a-w '%s' \"$HOME\"".formatted(home)).exits(0);
    sandbox.environment().merge("PATH", link.getParent() + ":", (path, links) -> links + path);
    sandbox.environment().put("POCL_CACHE_DIR", sandbox.work().resolve("kernels").toString());
    Xvfb.start(sandbox);
    String rb = "exec " + user + " rb ";

    assertQuiet(bash(rb + "devices").exits(0).prints("cpu0"));
    assertQuiet(
        bash(rb + "run --device cpu -- rb render --size 16x16 --samples 1 --out box.png").exits(0));
    assertThat(sandbox.work().resolve("box.png")).isNotEmptyFile();
    assertQuiet(bash(rb + "doctor --json").exits(0).prints("\"result\":\"ok\""));
    Child serve = bash(rb + "serve --port 0").prints("http://");
    serve.process().destroy();
    assertQuiet(serve.exits(143));
    Child view = bash(rb + "view --size 16x16 --samples 2").prints("has 2 samples");
    view.process().destroy();
    assertThat(view.exits(143).err().lines())
        .containsOnly("viewport 1 has 2 samples", "rigbay: interrupted");
  }

  private static void assertQuiet(Child command) {
    assertThat(command.out()).doesNotContainIgnoringCase("warning");
    assertThat(command.err().replaceFirst("rigbay: answering this user's commands in .*", ""))
        .doesNotContainIgnoringCase("warning", "rigbay:", "exception", "error", "fail");
  }

  private String sourceOfMain(Path home) throws Exception {
    return sourceOf("rigbay.cli.Main", home);
  }

  private String sourceOf(String type, Path home) throws Exception {
    Child run =
        bash("""
            RIGBAY_JAVA_OPTIONS=-Xlog:class+load:loaded '%s/bin/rigbay' run --device gpu:0 -- true &&
              grep -F ' %s ' loaded
            """
                .formatted(home, type))
            .exits(0);
    assertThat(run.err()).isEmpty();
    assertThat(run.out().lines()).hasSize(1);
    return run.out();
  }

  private static Optional<Path> jdk25() throws Exception {
    List<File> jdks =
        new ArrayList<>(List.of(RealDriver.tools().resolve("jdk25/lib/jvm").toFile()));
    Optional.ofNullable(new File("/usr/lib/jvm").listFiles()).map(List::of).ifPresent(jdks::addAll);
    for (File jdk : jdks) {
      Path release = jdk.toPath().resolve("release");
      if (Files.exists(release) && Files.readString(release).contains("JAVA_VERSION=\"25")) {
        return Optional.of(jdk.toPath());
      }
    }
    return Optional.empty();
  }
}
