package rigbay.core.usage;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import rigbay.core.ledger.LeaseRecord;
import rigbay.core.model.LeasableDevice;
import rigbay.internal.identity.DeviceId;
import rigbay.spi.Reading;

/**
 * What the sources have said at one time.
 *
 * @param readings for each device that they were asked about
 * @param leases those that stood meanwhile
 * @param secondHand whether figures are older than the leases, and so may be from one that has
 *     ended
 */
public record Sample(
    Instant time,
    Map<DeviceId, Reading> readings,
    List<LeaseRecord> leases,
    List<String> problems,
    boolean secondHand) {
  /** The shares of a device have its figures. */
  static DeviceId key(LeasableDevice device) {
    return device.id().unshared();
  }

  boolean covers(List<LeasableDevice> devices) {
    return devices.stream().map(Sample::key).allMatch(readings::containsKey);
  }

  Reading of(LeasableDevice device) {
    return readings.getOrDefault(key(device), Reading.UNKNOWN);
  }

  /** Returns the leases that the figures of a device may be from. */
  List<LeaseRecord> leasesOn(LeasableDevice device) {
    return leases.stream().filter(lease -> lease.covers(device.id())).toList();
  }

  boolean isYoungerThan(Duration age) {
    Duration own = Duration.between(time, Instant.now());
    return !own.isNegative() && own.compareTo(age) < 0;
  }
}
