package rigbay.cli.render;

import java.util.List;
import rigbay.api.Device;
import rigbay.api.DeviceStatus;
import rigbay.api.DeviceStatus.State;
import rigbay.api.Lease;
import rigbay.api.OpenCl;
import rigbay.api.Request;
import rigbay.cli.session.RequestOptions;
import rigbay.cli.session.Session;

/** Which devices the tracer asks for, and which of a lease's it uses. */
public final class TracingDevices {
  private TracingDevices() {}

  /**
   * Returns what the options ask for, or without {@code --device} the best kind that there is.
   *
   * @throws IllegalArgumentException if they are malformed, or ask for no device
   */
  public static Request request(Session session, RequestOptions wanted)
      throws InterruptedException {
    Request request = wanted.request("gpu");
    if (request.needs().stream().allMatch(need -> need.minimum() == 0)) {
      throw new IllegalArgumentException("a render needs at least one device, not " + request);
    }
    return wanted.namesDevices() ? request : defaultRequest(session, wanted);
  }

  /** Asks for a GPU if one is in service and has OpenCL, and else for a CPU. */
  private static Request defaultRequest(Session session, RequestOptions wanted)
      throws InterruptedException {
    List<DeviceStatus> gpus =
        session.devices().status().devices().stream()
            .filter(each -> each.device().type().equals("gpu"))
            .toList();
    List<DeviceStatus> usable =
        gpus.stream()
            .filter(each -> each.state() != State.MISSING && each.state() != State.QUARANTINED)
            .filter(each -> hasOpenCl(each.device()))
            .toList();
    if (usable.isEmpty()) {
      if (!gpus.isEmpty()) {
        session.terminal().warn("no gpu is in service with an OpenCL driver, so trying a cpu");
      }
      return wanted.request("cpu");
    }
    Request request = wanted.request("gpu");
    // No condition says "has OpenCL", so this rules out each card that has none.
    for (DeviceStatus each : gpus) {
      if (each.state() != State.MISSING && !hasOpenCl(each.device())) {
        request = request.whereNot("name", each.device().name());
      }
    }
    return request;
  }

  /** Without a device that OpenCL lists, a plugin may still serve the first, or says why not. */
  public static List<Device> of(Lease lease) {
    List<Device> listed = lease.devices().stream().filter(TracingDevices::hasOpenCl).toList();
    return listed.isEmpty() ? List.of(lease.device()) : listed;
  }

  private static boolean hasOpenCl(Device device) {
    return device.endpoint(OpenCl.API.name()).isPresent();
  }
}
