package rigbay.system.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rigbay.api.Lease;
import rigbay.api.Request;
import rigbay.embed.Rigbay;
import rigbay.simulator.Card;
import rigbay.simulator.Event;
import rigbay.simulator.Machine;
import rigbay.simulator.Platform;
import rigbay.system.Child;
import rigbay.system.RealDriver;

/**
 * A swap cannot make things worse. While a scenario holds the only device, no check can open a
 * context.
 */
class HealingTest extends InSandbox {
  private static final String SHIPPED = "rigbay.vendor.pocl";

  @BeforeEach
  void installPocl() throws IOException {
    sandbox.drivers(RealDriver.POCL);
  }

  static String server(Lease lease) {
    try (var context = lease.openContext()) {
      return context.factory().toString();
    }
  }

  /** Loads the drivers under a deadline that no load on the machine reaches. */
  static void warmUp() throws InterruptedException {
    try (Rigbay patient = Rigbay.start(Map.of("rigbay.open.timeout", "2m"));
        Lease lease = patient.devices().lease(Request.of("cpu"))) {
      lease.openContext();
    }
  }

  @Test
  void theVersionBeforeServesTheVeryRequestThatFailed() throws Exception {
    sandbox.environment().put("RIGBAY_OPEN_TIMEOUT", "5s");
    play(Failing.class);
  }

  static final class Failing extends Scenario {
    @Override
    void play() throws Exception {
      warmUp();
      install(Studio.factory("1.0.0", "none"));
      List<String> events = new CopyOnWriteArrayList<>();
      rigbay.listen(event -> events.add(event.describe()));
      int version = 1;
      for (var fault :
          Map.of("throws", "no luck", "null", "returned null", "hangs", "no answer in 5 s")
              .entrySet()) {
        String next = ++version + ".0.0";
        // Closing it would throw if the hung call kept the device.
        try (Lease lease = lease("cpu")) {
          install(Studio.factory(next, fault.getKey()));
          assertThat(states(Studio.NAME)).contains(next + " ACTIVE");
          try (var context = lease.openContext()) {
            assertThat(context.factory().version()).isEqualTo("1.0.0");
            assertThat(context.isSuperseded()).isFalse();
          }
        }
        assertThat(reasonOf(Studio.NAME, next)).contains(fault.getValue());
        Child.eventually(
            "the event",
            () ->
                events.stream()
                    .anyMatch(event -> event.contains(next) && event.contains(fault.getValue())));
      }
    }
  }

  @Test
  void aRemedyThatHangsUnderTheGenericFactoryCostsNoLaterContext() throws Exception {
    sandbox.environment().put("RIGBAY_OPEN_TIMEOUT", "5s");
    play(HangingRemedy.class);
  }

  static final class HangingRemedy extends Scenario {
    @Override
    void play() throws Exception {
      warmUp();
      try (Lease lease = lease("cpu")) {
        install(
            Studio.remedy("1.0.0", "clCreateContext", "hang")
                .file("rigbay.toml", Studio.table("a", "remedies = 'studio_remedy'")));
        assertThat(server(lease)).startsWith(SHIPPED);
        assertThat(reasonOf(Studio.NAME, "1.0.0")).contains("no answer in 5 s");
        assertThat(server(lease)).startsWith(SHIPPED);
      }
    }
  }

  @Test
  void whereADeviceIsFreeTheCheckRejectsItBeforeItServes() throws Exception {

    play(Checked.class);
  }

  static final class Checked extends Scenario {
    @Override
    void play() throws Exception {
      install(Studio.factory("1.0.0", "none"));
      assertThatThrownBy(() -> install(Studio.factory("2.0.0", "throws")))
          .hasMessageContainingAll("is rejected", "no luck");
      try (Lease lease = lease("cpu")) {
        server(lease);
      }
      assertThat(rejectionOf(Studio.factory("3.0.0", "null").writeTo(folder.resolve("next.jar"))))
          .contains("returned null");
      assertThat(states(Studio.NAME)).containsExactly("3.0.0 REJECTED", "1.0.0 ACTIVE");
      assertFreshStartAgrees();
    }
  }

  @Test
  void aLaterCommandKnowsTheVerdictUntilTheFileIsTouched() throws Exception {
    Path file = Studio.factory("1.0.0", "throws").writeTo(pluginFolder.resolve("studio.jar"));
    assertThat(
            sandbox
                .rigbay(
                    "render",
                    "--device",
                    "cpu",
                    "--size",
                    "8x8",
                    "--samples",
                    "1",
                    "--out",
                    "a.png")
                .exits(0)
                .err())
        .doesNotContain("through " + Studio.NAME);

    assertThat(sandbox.rigbay("plugins", "list").exits(0).out())
        .containsPattern("1.0.0 +rejected .*no luck");
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertThat(sandbox.rigbay("plugins", "list").exits(0).out()).doesNotContain("rejected");
  }

  @Test
  void aVersionWhoseFileWasOverwrittenComesBack() throws Exception {

    play(Overwritten.class);
  }

  static final class Overwritten extends Scenario {
    @Override
    void play() throws Exception {
      try (Lease lease = lease("cpu")) {
        for (String version : List.of("1.0.0", "2.0.0", "3.0.0")) {
          Studio.factory(version, version.startsWith("1") ? "none" : "throws")
              .writeTo(folder.resolve("studio.jar"));
          awaitStates(Studio.NAME, version + " ACTIVE");
        }
        assertThat(server(lease)).isEqualTo("example.studio 1.0.0");
        assertThat(server(lease)).isEqualTo("example.studio 1.0.0");
        awaitStates(Studio.NAME, "3.0.0 REJECTED", "1.0.0 ACTIVE");
        assertFreshStartAgrees();
      }
    }
  }

  @Test
  void aRollbackGoesThroughTheVersionsThatAFileHasHeld() throws Exception {
    play(RolledBack.class);
  }

  static final class RolledBack extends Scenario {
    @Override
    void play() throws Exception {
      for (String version : List.of("1.0.0", "2.0.0", "3.0.0")) {
        Studio.factory(version, "none").writeTo(folder.resolve("studio.jar"));
        awaitStates(Studio.NAME, version + " ACTIVE");
      }
      for (String version : List.of("2.0.0", "1.0.0")) {
        assertThat(plugins.rollback(Studio.NAME).version()).isEqualTo(version);
        awaitStates(Studio.NAME, version + " ACTIVE");
        assertFreshStartAgrees();
      }
      assertThat(plugins.install(folder.resolve("studio.jar.2.rolled-back")).version())
          .isEqualTo("2.0.0");
      assertThat(plugins.install(folder.resolve("studio.jar.rolled-back")).version())
          .isEqualTo("3.0.0");
    }
  }

  @Test
  void aShippedVersionComesBackForOneWhoseQuirkLetsNothingBuild() throws Exception {

    play(BadOption.class);
  }

  static final class BadOption extends Scenario {
    @Override
    void play() throws Exception {
      try (Lease lease = lease("cpu")) {
        String shipped = server(lease);
        install(
            PluginJar.like("vendor-pocl", "9.0.0")
                .file("rigbay.toml", Studio.table("a", "build_options = '-cl-nonsense'")));
        assertThat(server(lease)).isEqualTo(shipped);
        assertThat(reasonOf(SHIPPED, "9.0.0")).contains("does not build");
        assertLoadersCollectedBut();
      }
    }
  }

  @Test
  void twoBadPluginsAtOnceAreBothFoundOut() throws Exception {

    play(TwoBad.class);
  }

  static final class TwoBad extends Scenario {
    @Override
    void play() throws Exception {
      try (Lease lease = lease("cpu")) {
        String shipped = server(lease);
        install(Studio.factory("1.0.0", "throws"));
        install(Studio.quirk("example.more", "1.0.0", "a", "source_prefix = 'nonsense'"));
        assertThat(server(lease)).isEqualTo(shipped);
        assertThat(server(lease)).isEqualTo(shipped);
        assertThat(reasonOf(Studio.NAME, "1.0.0")).contains("no luck");
        assertThat(reasonOf("example.more", "1.0.0")).contains("does not build");
      }
    }
  }

  @Test
  void aClaimedDeviceDoesNotSlipToTheGenericFactory() throws Exception {
    new Machine(sandbox.folder(), sandbox.drivers().vendors(), sandbox.environment())
        .driver("card", Platform.generic(Card.gpu(1)));

    play(Claimed.class);
  }

  static final class Claimed extends Scenario {
    @Override
    void play() throws Exception {
      try (Lease lease = lease("gpu")) {
        install(Studio.factory("1.0.0", "throws", "(device.type=GPU)"));
        assertThatThrownBy(lease::openContext).hasMessageContainingAll(Studio.NAME, "no luck");
      }
      assertThat(states(Studio.NAME)).containsExactly("1.0.0 ACTIVE");
    }
  }

  @Test
  void aContextThatAFactoryOpenedAndLostIsReleased() throws Exception {
    Machine machine =
        new Machine(sandbox.folder(), sandbox.drivers().vendors(), sandbox.environment())
            .driver("card", Platform.nvidia(Card.nvidia(1)));
    play(Losing.class);

    // The failure, the try without it, its second try, and the context that the host got.
    assertThat(machine.log(Event.Kind.RELEASE))
        .hasSize(4)
        .hasSameSizeAs(machine.log(Event.Kind.CONTEXT));
  }

  static final class Losing extends Scenario {
    @Override
    void play() throws Exception {
      try (Lease lease = lease("gpu")) {
        install(Studio.factory("1.0.0", "throws late", "(device.type=GPU)"));
        assertThat(server(lease)).startsWith("rigbay.vendor.nvidia");
      }
    }
  }

  @Test
  void twoVersionsInARowThatHangLeaveTheDeviceFree() throws Exception {
    sandbox.environment().put("RIGBAY_OPEN_TIMEOUT", "4s");
    play(TwoHangs.class);
  }

  static final class TwoHangs extends Scenario {
    @Override
    void play() throws Exception {
      warmUp();
      try (Lease lease = lease("cpu")) {
        install(Studio.factory("1.0.0", "none"));
        install(Studio.factory("2.0.0", "hangs"));
        install(Studio.factory("3.0.0", "hangs"));
        assertThat(server(lease)).isEqualTo("example.studio 1.0.0");
      }
      rigbay.devices().lease(Request.of("cpu").waitAtMost(Duration.ZERO)).close();
    }
  }

  @Test
  void aRemedyUnderWhichNothingBuildsDoesNotKeepServing() throws Exception {

    play(BadRemedy.class);
  }

  static final class BadRemedy extends Scenario {
    @Override
    void play() throws Exception {
      try (Lease lease = lease("cpu")) {
        install(
            Studio.remedy("1.0.0", "clBuildProgram", "nonsense")
                .file("rigbay.toml", Studio.table("a", "remedies = 'studio_remedy'")));
        assertThat(Kernels.valueOf(lease.openContext(), "5")).isEqualTo(5);
      }
      assertThat(reasonOf(Studio.NAME, "1.0.0")).contains("answered clBuildProgram");
    }
  }

  @Test
  void aClaimForAFactoryThatCannotServeItIsUndone() throws Exception {

    play(WrongFactory.class);
  }

  static final class WrongFactory extends Scenario {
    @Override
    void play() throws Exception {
      try (Lease lease = lease("cpu")) {
        install(
            PluginJar.of(Studio.NAME, "1.0.0")
                .header(
                    "Provide-Capability",
                    "rigbay.claim;api=opencl;priority=9;factory=rigbay.opengl;matches=\"(os.name=*)\""));
        assertThat(server(lease)).startsWith(SHIPPED);
      }
      assertThat(reasonOf(Studio.NAME, "1.0.0")).contains("has none for opencl");
    }
  }
}
