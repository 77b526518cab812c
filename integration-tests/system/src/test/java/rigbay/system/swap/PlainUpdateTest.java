package rigbay.system.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import rigbay.api.Api;
import rigbay.api.ContextException;
import rigbay.api.Lease;
import rigbay.api.Request;
import rigbay.spi.ContextFactory;
import rigbay.spi.NativeContext;
import rigbay.spi.Opening;

/** What a container or an operator does to bundles behind Rigbay's back. */
class PlainUpdateTest extends InSandbox {
  @Test
  void noRequestFailsOrSlipsToTheGenericFactoryDuringAnUpdate() throws Exception {
    play(Updates.class);
  }

  static final class Updates extends InContainer {
    @Override
    void play() throws Exception {
      Bundle bundle = deploy("lamp", Lamps.jar("1.0.0"));
      try (var traffic = new Traffic(3, this::request)) {
        for (int i = 1; i <= 40; i++) {
          bundle.update(stream(Lamps.jar("1.0." + i)));
          refresh();
          if (i % 2 == 0) {
            traffic.awaitRequest();
          }
        }
        assertLoadersCollectedBut();
      }
      assertThat(states(Lamps.NAME)).containsExactly("1.0.40 ACTIVE");
    }

    private void request() throws InterruptedException {
      try (Lease lease = rigbay.devices().lease(Request.of("lamp").count(0))) {
        assertThat(Lamps.variable(lease)).startsWith("1.0.");
      }
      try (Lease lease = lease("lamp")) {
        assertThat(Lamps.glow(lease)).startsWith("1.0.");
      }
      assertThat(rigbay.devices().status().problems()).noneMatch(line -> line.contains("lamp"));
      assertThat(rigbay.devices().list()).hasSize(9);
    }
  }

  @Test
  void aFactoryThatFailsAsItsBundleStopsLeavesTheRequestToTheNext() throws Exception {
    play(Stopping.class);
  }

  static final class Stopping extends InContainer {
    private final CompletableFuture<Void> called = new CompletableFuture<>();
    private final CompletableFuture<Void> stopping = new CompletableFuture<>();

    @Override
    void play() throws Exception {
      deploy("lamp", Lamps.jar("1.0.0").header("Provide-Capability", Lamps.capabilities("Other")));
      Bundle bundle = deploy("slow", slowToStop());
      bundle
          .getBundleContext()
          .registerService(
              ContextFactory.class,
              new Failing(),
              FrameworkUtil.asDictionary(Map.of("service.ranking", 10)));
      try (Lease lease = lease("lamp")) {
        var glow = CompletableFuture.supplyAsync(() -> Lamps.glow(lease));
        called.join();
        Runnable whileStopping =
            () -> {
              stopping.complete(null);
              // A wrong failure has this long to show before the service goes.
              glow.copy().completeOnTimeout("", 500, TimeUnit.MILLISECONDS).join();
            };
        System.getProperties().put(SlowStop.ACTION, whileStopping);
        bundle.stop();
        assertThat(glow.join()).isEqualTo(Lamps.GENERIC);
      }
    }

    private static PluginJar slowToStop() throws IOException {
      return PluginJar.of("example.slow", "1.0.0")
          .header("Import-Package", "org.osgi.framework")
          .header("Bundle-Activator", SlowStop.class.getName())
          .type(SlowStop.class);
    }

    @SuppressWarnings("rawtypes")
    private final class Failing implements ContextFactory<Supplier> {
      @Override
      public Api<Supplier> api() {
        return Lamps.CONTEXT.api();
      }

      @Override
      public NativeContext<Supplier> open(Opening opening) {
        called.complete(null);
        stopping.join();
        throw new IllegalStateException("deactivated");
      }
    }
  }

  @Test
  void aContextIsSupersededWhileAnotherPluginHasAHigherClaim() throws Exception {
    play(Rival.class);
  }

  static final class Rival extends InContainer {
    @Override
    void play() throws Exception {
      deploy("lamp", Lamps.jar("1.0.0"));
      try (Lease lease = lease("lamp");
          var context = lease.openContext(Lamps.CONTEXT)) {
        for (int priority : List.of(-1, 0, 1)) {
          String claim =
              "rigbay.claim;api=lamp;matches=\"(platform.name=Lamps)\";priority=" + priority;
          Bundle rival =
              deploy(
                  "rival",
                  PluginJar.of("example.rival", "1.0.0").header("Provide-Capability", claim));
          assertThat(context.isSuperseded()).as("with no factory to move to").isFalse();
          rival.getBundleContext().registerService(ContextFactory.class, new Lamps.Generic(), null);
          assertThat(context.isSuperseded()).isEqualTo(priority > 0);
          rival.uninstall();
          assertThat(context.isSuperseded()).isFalse();
        }
      }
    }
  }

  @Test
  void aLiveContextSurvivesStopUpdateAndUninstall() throws Exception {
    play(Removal.class);
  }

  static final class Removal extends InContainer {
    @Override
    void play() throws Exception {
      Bundle bundle = deploy("lamp", Lamps.jar("1.0.0"));
      try (Lease lease = lease("lamp")) {
        var first = lease.openContext(Lamps.CONTEXT);
        bundle.update(stream(Lamps.jar("2.0.0")));
        var second = lease.openContext(Lamps.CONTEXT);

        bundle.stop();
        assertThatThrownBy(() -> Lamps.glow(lease))
            .isInstanceOf(ContextException.class)
            .hasMessageContaining("example.lamp 2.0.0 claims it");
        assertThat(states(Lamps.NAME)).containsExactly("2.0.0 REJECTED", "1.0.0 DRAINING");

        bundle.uninstall();
        refresh();
        assertThat(Lamps.glow(lease)).isEqualTo(Lamps.GENERIC);
        assertThat(states(Lamps.NAME)).containsExactly("2.0.0 DRAINING", "1.0.0 DRAINING");
        for (var context : List.of(first, second)) {
          String version = context.factory().version();
          assertThat(context.isSuperseded()).isTrue();
          assertThat((String) context.call(Supplier::get)).isEqualTo(version);
          context.close();
          assertThat(System.getProperty("lamp.released")).isEqualTo(version);
        }
        awaitStates(Lamps.NAME);
        assertLoadersCollectedBut();
        versionsThatTheContainerPutsSideBySideAreCheckedToo(lease);
      }
    }

    private void versionsThatTheContainerPutsSideBySideAreCheckedToo(Lease lease) throws Exception {
      deploy("old", Lamps.jar("3.0.0"));
      deploy("broken", Lamps.jar("5.0.0", "throws", ""));
      assertThat(Lamps.glow(lease)).isEqualTo("3.0.0");
      deploy("new", Lamps.jar("4.0.0"));
      awaitStates(Lamps.NAME, "5.0.0 REJECTED", "4.0.0 ACTIVE");

      install(Lamps.jar("6.0.0"));
      bundles(Lamps.NAME).get(3).uninstall();
      awaitStates(Lamps.NAME, "6.0.0 REJECTED", "5.0.0 REJECTED", "4.0.0 ACTIVE");
      assertThat(Lamps.glow(lease)).isEqualTo("4.0.0");
    }
  }
}
