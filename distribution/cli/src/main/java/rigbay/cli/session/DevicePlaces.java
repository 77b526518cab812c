package rigbay.cli.session;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import rigbay.api.Device;
import rigbay.api.DeviceStatus;
import rigbay.api.RigbayException;
import rigbay.api.Status;
import rigbay.api.locality.Locality;
import rigbay.api.locality.Place;

/** Where devices are attached, as far as the optional locality bundle can tell. */
public final class DevicePlaces {
  private DevicePlaces() {}

  /** Returns the service, for a command that cannot do without it. */
  public static Locality locality(Session session) throws InterruptedException {
    return session
        .rigbay()
        .service(Locality.class)
        .orElseThrow(() -> new RigbayException("the plugin rigbay-locality is not installed"));
  }

  /** Returns the known places by full name. A failure costs only them, and a warning. */
  public static Map<String, Place> of(Status status, Session session) throws InterruptedException {
    Map<String, Place> places = new HashMap<>();
    try {
      for (DeviceStatus each : status.devices()) {
        Device device = each.device();
        Optional<Locality> locality = session.rigbay().service(Locality.class);
        if (device.pci().isPresent() && locality.isPresent()) {
          locality
              .get()
              .machine()
              .placeOf(device)
              .ifPresent(place -> places.put(device.fullName(), place));
        }
      }
    } catch (RigbayException e) {
      if (session.invocation().filter(Invocation::mayFindOtherTools).isPresent()) {
        throw e;
      }
      session.terminal().warn("NUMA nodes and CPUs are not shown: " + e.getMessage());
    }
    return places;
  }

  public static String numaNodes(Place place) {
    return place.numaNodes().stream().map(String::valueOf).collect(joining(","));
  }
}
