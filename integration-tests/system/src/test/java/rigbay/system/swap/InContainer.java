package rigbay.system.swap;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CountDownLatch;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.wiring.FrameworkWiring;

/** A scenario that handles bundles itself, as a container does. */
abstract class InContainer extends Scenario {
  static InputStream stream(PluginJar jar) throws IOException {
    return new ByteArrayInputStream(jar.bytes());
  }

  final Bundle deploy(String location, PluginJar jar) throws IOException, BundleException {
    Bundle bundle = rigbay.bundleContext().installBundle(location, stream(jar));
    bundle.start();
    return bundle;
  }

  /** Returns after a whole look at the plugins, as any install brings one about. */
  final void look() throws IOException {
    install(PluginJar.of("example.other", "1.0.0"));
  }

  final void refresh() throws InterruptedException {
    var done = new CountDownLatch(1);
    Bundle system = rigbay.bundleContext().getBundle();
    system.adapt(FrameworkWiring.class).refreshBundles(null, event -> done.countDown());
    done.await();
  }
}
