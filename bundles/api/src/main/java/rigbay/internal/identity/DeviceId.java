package rigbay.internal.identity;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rigbay.api.Device;
import rigbay.api.Endpoint;
import rigbay.internal.text.Fields;

/**
 * All that identifies one device, and the one answer to whether two are the same.
 *
 * @param keys names of files in the state folder, of which a lease locks every one. Every version
 *     of Rigbay on a machine must make the same ones, or two of them would lease one card.
 * @param wholes the keys of what it is a part of, which others' parts have too
 */
public record DeviceId(List<String> keys, List<String> wholes) {
  private static final String SHARE = "share-";
  private static final int READABLE = 48;

  public DeviceId {
    keys = List.copyOf(keys);
    wholes = List.copyOf(wholes);
  }

  public DeviceId(List<String> keys) {
    this(keys, List.of());
  }

  /** Identifies a device that a driver lists. */
  public static DeviceId of(Device device) {
    return of(device.uuid(), device.pci(), device.property(Endpoint.DEVICE_PART));
  }

  /** Identifies hardware that may be a part of the card at an address. */
  public static DeviceId of(Optional<String> uuid, Optional<String> pci, Optional<String> part) {
    if (part.isEmpty() || pci.isEmpty()) {
      return of(uuid, pci);
    }
    var own =
        new DeviceId(
            List.of(textKey("part", pci.get() + "\n" + part.get())),
            of(Optional.empty(), pci).keys);
    return of(uuid, Optional.empty()).and(own);
  }

  /** Identifies hardware by what is known of it. With neither, it is the same as nothing. */
  public static DeviceId of(Optional<String> uuid, Optional<String> pci) {
    List<String> keys = new ArrayList<>();
    if (uuid.isPresent()) {
      keys.add("uuid-" + uuid.get());
    }
    if (pci.isPresent()) {
      keys.add("pci-" + pci.get().replace(':', '-'));
    }
    return new DeviceId(keys);
  }

  /** Identifies a declared device that is tied to no hardware. */
  public static DeviceId ofName(String type, String name) {
    return new DeviceId(List.of(textKey("name", type + "\n" + name)));
  }

  /** Identifies a discovered device that has no identity of its own. */
  public static DeviceId ofPlace(String platform, String model, int position) {
    return new DeviceId(List.of(textKey("place", platform + "\n" + model) + "-" + position));
  }

  /** Drivers know different parts of a card's identity, so one key in common is enough. */
  public boolean isSameAs(DeviceId other) {
    return !Collections.disjoint(keys, other.keys);
  }

  /** Returns the keys of both. */
  public DeviceId and(DeviceId other) {
    return new DeviceId(both(keys, other.keys), both(wholes, other.wholes));
  }

  /** Identifies one of several shares of this device. */
  public DeviceId share(int number) {
    return new DeviceId(List.of(SHARE + number + "-" + keys.get(keys.size() - 1)), withWholes());
  }

  /** Returns whether it is one of several shares of a device. */
  public boolean isShare() {
    return keys.get(0).startsWith(SHARE);
  }

  /** Returns the keys under which a quarantine is set, which for a share are its device's. */
  public List<String> lasting() {
    return isShare() ? wholes : keys;
  }

  /** Identifies the device of which this is a share, or else this one. */
  public DeviceId unshared() {
    return new DeviceId(lasting());
  }

  /** Returns the keys under which a quarantine counts. */
  public List<String> withWholes() {
    return wholes.isEmpty() ? keys : both(keys, wholes);
  }

  /** Returns whether a process that sees no card would also know the device by one of the keys. */
  public boolean hasName() {
    return keys.get(keys.size() - 1).startsWith("name-");
  }

  private static String textKey(String kind, String text) {
    var key = new StringBuilder(kind).append('-');
    for (int i = 0; i < Math.min(text.length(), READABLE); i++) {
      char c = text.charAt(i);
      key.append(c < 128 && Character.isLetterOrDigit(c) ? c : '_');
    }
    return key.append('-').append(Fields.digest(text)).toString();
  }

  private static List<String> both(List<String> one, List<String> other) {
    Set<String> both = new LinkedHashSet<>(one);
    both.addAll(other);
    return List.copyOf(both);
  }
}
