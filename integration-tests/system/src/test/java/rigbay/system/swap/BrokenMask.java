package rigbay.system.swap;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import rigbay.api.Device;
import rigbay.spi.TagResolver;
import rigbay.spi.TagResolver.Derivation;
import rigbay.spi.TagResolver.Job;
import rigbay.spi.View;

/** A resolver of CUDA's mask that fails in one of its methods. It is packed as a bundle. */
public final class BrokenMask implements TagResolver {
  private String failing;
  private volatile boolean checked;

  void activate(Map<String, Object> properties) {
    failing = (String) properties.get("failing");
  }

  @Override
  public String tag() {
    return "cuda_dev";
  }

  @Override
  public List<String> variables() {
    failIn("variables");
    return List.of("CUDA_VISIBLE_DEVICES");
  }

  @Override
  public List<String> masks() {
    failIn("masks");
    if (checked && failing.equals("masks after its check")) {
      new Semaphore(0).acquireUninterruptibly();
    }
    return failing.equals("maskless") ? List.of() : variables();
  }

  @Override
  public Map<String, String> resolve(Job job) {
    failIn("resolve");
    if (!job.devices().isEmpty()) {
      failIn("a real job");
    }
    checked = true;
    return failing.equals("silence") || (job.values().isEmpty() && !job.devices().isEmpty())
        ? Map.of()
        : Map.of("CUDA_VISIBLE_DEVICES", String.join(",", job.values()));
  }

  @Override
  public Derivation derive(Device device, View view) {
    failIn("derive");
    return device.endpoint("cuda").isPresent()
        ? new Derivation.Value("GPU-" + device.uuid().orElseThrow())
        : new Derivation.None("CUDA does not list it");
  }

  @Override
  public Optional<String> hides(Device device, View view) {
    failIn("hides");
    return Optional.empty();
  }

  private void failIn(String method) {
    if (method.equals(failing)) {
      throw new IllegalStateException("broken in " + method);
    }
  }
}
