package rigbay.system.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.SynchronousBundleListener;
import rigbay.api.Lease;

/** A look at the plugins that falls within a step of the container's comes to the same end. */
class MidStepTest extends InSandbox {
  private static final String NEEDS_WICK =
      "<reference name=\"wick\" interface=\"java.lang.Object\" target=\"(wick=*)\"/>";

  @Test
  void anUninstallIsNotUndone() throws Exception {
    play(Uninstall.class);
  }

  static final class Uninstall extends InContainer {
    @Override
    void play() throws Exception {
      install(Lamps.jar("1.0.0"));
      Bundle bundle = bundles(Lamps.NAME).get(0);
      var unlisted = new CompletableFuture<Void>();
      var looked = new CompletableFuture<Void>();
      // The framework no longer lists the bundle then, and has yet to say that it is uninstalled.
      SynchronousBundleListener pause =
          event -> {
            if (event.getBundle() == bundle && event.getType() == BundleEvent.UNRESOLVED) {
              unlisted.complete(null);
              looked.join();
            }
          };
      rigbay.bundleContext().addBundleListener(pause);
      var uninstall =
          new FutureTask<>(
              () -> {
                bundle.uninstall();
                return bundle;
              });
      new Thread(uninstall).start();
      unlisted.join();
      try {
        look();
      } finally {
        looked.complete(null);
      }
      uninstall.get();
      assertThat(bundles(Lamps.NAME)).isEmpty();
      assertThat(reasonOf(Lamps.NAME, "1.0.0")).startsWith("the container has uninstalled it");
    }
  }

  @Test
  void aSoundVersionThatIsSlowToStartServes() throws Exception {
    play(Sound.class);
  }

  static final class Sound extends InContainer {
    @Override
    void play() throws Exception {
      deploy("old", Lamps.jar("1.0.0"));
      deploy("new", slowToStart(Lamps.jar("2.0.0")));
      awaitStates(Lamps.NAME, "2.0.0 ACTIVE");
    }
  }

  @Test
  void aBrokenVersionThatIsSlowToStartDisplacesNothing() throws Exception {
    play(Broken.class);
  }

  static final class Broken extends InContainer {
    @Override
    void play() throws Exception {
      deploy("old", Lamps.jar("1.0.0"));
      String unclaiming = "osgi.service;objectClass:List<String>=\"rigbay.spi.DeviceSource\"";
      PluginJar broken = Lamps.jar("2.0.0", "throws", "").header("Provide-Capability", unclaiming);
      deploy("new", slowToStart(broken));
      awaitStates(Lamps.NAME, "2.0.0 REJECTED", "1.0.0 ACTIVE");
      try (Lease lease = lease("lamp")) {
        assertThat(Lamps.glow(lease)).isEqualTo("1.0.0");
      }
    }
  }

  @Test
  void aVersionWhoseLastComponentFailsLateDisplacesNothing() throws Exception {
    play(LateFailure.class);
  }

  static final class LateFailure extends InContainer {
    @Override
    void play() throws Exception {
      deploy("old", Lamps.jar("1.0.0"));
      deploy(
          "new",
          slowToStart(Lamps.jar("2.0.0"))
              .header("Service-Component", "OSGI-INF/lamp.xml,OSGI-INF/slow.xml")
              .file("OSGI-INF/slow.xml", slowWith("<property name=\"fails\" value=\"late\"/>")));
      awaitStates(Lamps.NAME, "2.0.0 REJECTED", "1.0.0 ACTIVE");
      assertThat(reasonOf(Lamps.NAME, "2.0.0")).endsWith("the wick is wet");
    }
  }

  @Test
  void aRejectedPluginThatRestartsABundleIsNotCheckedForEver() throws Exception {
    play(Restarter.class);
  }

  static final class Restarter extends InContainer {
    @Override
    void play() throws Exception {
      Bundle helper = deploy("helper", PluginJar.of("example.helper", "1.0.0"));
      var checks = new AtomicInteger();
      SynchronousBundleListener restart =
          event -> {
            if (event.getType() == BundleEvent.STARTING && event.getBundle() != helper) {
              assertThatCode(helper::stop).doesNotThrowAnyException();
              assertThatCode(helper::start).doesNotThrowAnyException();
              checks.incrementAndGet();
            }
          };
      look();
      rigbay.bundleContext().addBundleListener(restart);
      rejectionOf(Lamps.jar("1.0.0", "none", NEEDS_WICK).writeTo(folder.resolve("lamp.jar")));
      look();
      assertThat(checks).hasValueBetween(1, 10);
    }
  }

  @Test
  void aPluginThatLackedAServiceServesOnceASlowBundleHasBroughtIt() throws Exception {
    play(Provider.class);
  }

  static final class Provider extends InContainer {
    @Override
    void play() throws Exception {
      String offers =
          "<property name=\"wick\" value=\"dry\"/>"
              + "<service><provide interface=\"java.lang.Object\"/></service>";
      String wick = slowWith(offers).replace("slow", "wick");
      PluginJar jar =
          slowToStart(PluginJar.of("example.wick", "1.0.0").file("OSGI-INF/lamp.xml", wick));
      var cure = new FutureTask<>(() -> deploy("wick", jar));
      rigbay.listen(
          event -> {
            if (event.describe().contains("example.lamp 1.0.0 is rejected")) {
              cure.run();
            }
          });
      Lamps.jar("1.0.0", "none", NEEDS_WICK).writeTo(folder.resolve("lamp.jar"));
      cure.get();
      awaitStates(Lamps.NAME, "1.0.0 ACTIVE");
    }
  }

  @Test
  void requestsWaitForAnUpdateThatIsSlowToStart() throws Exception {
    play(Update.class);
  }

  static final class Update extends InContainer {
    @Override
    void play() throws Exception {
      Bundle bundle = deploy("lamp", Lamps.jar("1.0.0"));
      try (Lease lease = lease("lamp");
          var traffic = new Traffic(1, () -> assertThat(Lamps.variable(lease)).endsWith(".0.0"))) {
        traffic.awaitRequest();
        bundle.update(stream(slowToStart(Lamps.jar("2.0.0"))));
        traffic.awaitRequest();
      }
    }
  }

  @Test
  void aSoundVersionThatIsRestartedDuringItsCheckServes() throws Exception {
    play(Restart.class);
  }

  static final class Restart extends InContainer {
    @Override
    void play() throws Exception {
      deploy("old", Lamps.jar("1.0.0"));
      var held = new HeldService();
      Bundle bundle = held.deploy(rigbay.bundleContext(), Lamps.jar("2.0.0"));
      bundle.stop();
      bundle.start();
      held.released.complete(null);
      awaitStates(Lamps.NAME, "2.0.0 ACTIVE");
    }
  }

  @Test
  void aPluginWhoseServiceComesDuringItsCheckServes() throws Exception {
    play(LateService.class);
  }

  static final class LateService extends InContainer {
    @Override
    void play() throws Exception {
      deploy("old", Lamps.jar("1.0.0"));
      var held = new HeldService();
      held.deploy(rigbay.bundleContext(), Lamps.jar("2.0.0", "none", NEEDS_WICK));
      var wick = FrameworkUtil.asDictionary(Map.of("wick", "dry"));
      rigbay.bundleContext().registerService("java.lang.Object", "wick", wick);
      held.released.complete(null);
      awaitStates(Lamps.NAME, "2.0.0 ACTIVE");
    }
  }

  /** Holds up the check, which asks for each service of a bundle. */
  private static final class HeldService implements ServiceFactory<Object> {
    final CompletableFuture<Void> asked = new CompletableFuture<>();
    final CompletableFuture<Void> released = new CompletableFuture<>();

    /** Starts a bundle with this among its services, and waits until its check is held up. */
    Bundle deploy(BundleContext container, PluginJar jar) throws IOException, BundleException {
      Bundle bundle = container.installBundle("new", InContainer.stream(jar));
      SynchronousBundleListener register =
          event -> {
            if (event.getBundle() == bundle && event.getType() == BundleEvent.STARTING) {
              bundle.getBundleContext().registerService("java.lang.Object", this, null);
            }
          };
      container.addBundleListener(register);
      bundle.start();
      asked.join();
      return bundle;
    }

    @Override
    public Object getService(Bundle user, ServiceRegistration<Object> registration) {
      asked.complete(null);
      released.join();
      return "held";
    }

    @Override
    public void ungetService(
        Bundle user, ServiceRegistration<Object> registration, Object service) {}
  }

  private static String slowWith(String xml) {
    return SlowStart.XML.replace("</scr:component>", xml + "</scr:component>");
  }

  private static PluginJar slowToStart(PluginJar jar) throws IOException {
    return jar.header("Service-Component", "OSGI-INF/slow.xml,OSGI-INF/lamp.xml")
        .file("OSGI-INF/slow.xml", SlowStart.XML)
        .type(SlowStart.class);
  }
}
