package rigbay.core.service;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rigbay.api.Drain;
import rigbay.api.Holder;
import rigbay.api.Quarantine;
import rigbay.core.ledger.JobEnder;
import rigbay.core.ledger.LockReader;
import rigbay.core.ledger.Quarantines;
import rigbay.core.ledger.QueueFile;
import rigbay.core.ledger.StateFolder;
import rigbay.core.model.Inventory;
import rigbay.core.model.LeasableDevice;
import rigbay.core.model.Requester;
import rigbay.internal.identity.DeviceId;

/** What an operator does to the devices of one inventory, which it knows by their names. */
record Controls(Inventory inventory, StateFolder state) {
  private static final long PAUSE_MILLIS = 100;

  void quarantine(String device, Quarantine quarantine) {
    marks().add(only(device).lasting(), quarantine);
  }

  void clearQuarantine(String device, Quarantine.Cause authority) {
    DeviceId id = only(device);
    // That one part works says nothing of the rest of a card that failed as a whole.
    marks().clear(authority == Quarantine.Cause.FAULT ? id.lasting() : id.withWholes(), authority);
  }

  List<Holder> kill(String device) throws InterruptedException {
    return JobEnder.free(folder(), List.of(only(device)), false);
  }

  void drain(List<String> devices, String reason, Optional<Duration> length) {
    if (length.filter(time -> time.isNegative() || time.isZero()).isPresent()) {
      throw new IllegalArgumentException("a drain must last for some time, such as 2h");
    }
    Instant now = Instant.now();
    var drain = new Drain(operator(), reason.strip(), now, length.map(now::plus));
    all(devices).forEach(id -> marks().drain(id.lasting(), drain));
    // One that has looked just before may yet take a device, which must not pass for idle.
    QueueFile.awaitChoices(state);
  }

  boolean awaitIdle(List<String> devices) throws InterruptedException {
    List<DeviceId> held = new ArrayList<>(all(devices));
    while (true) {
      try (var locks = new LockReader(folder())) {
        held.removeIf(id -> !locks.isHeld(id));
      }
      if (held.isEmpty() || !held.stream().allMatch(this::isDrained)) {
        return held.isEmpty();
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  List<Holder> evict(List<String> devices) throws InterruptedException {
    for (String device : devices) {
      if (!all(List.of(device)).stream().allMatch(this::isDrained)) {
        throw new IllegalArgumentException(device + " is not drained");
      }
    }
    return JobEnder.free(folder(), all(devices), true);
  }

  List<String> resume(List<String> devices) {
    List<DeviceId> ids = all(devices);
    List<String> drained =
        devices.stream()
            .distinct()
            .filter(name -> all(List.of(name)).stream().anyMatch(this::isDrained))
            .toList();
    ids.forEach(id -> marks().resume(id.withWholes()));
    return drained;
  }

  private boolean isDrained(DeviceId id) {
    return marks().marks(id.withWholes()).drain().isPresent();
  }

  /** On a farm, everybody is root. */
  private String operator() {
    Requester requester = inventory.requester();
    String person = requester.inherited().getOrDefault("SUDO_USER", "");
    return person.isEmpty() || person.equals(requester.user())
        ? requester.user()
        : person + " as " + requester.user();
  }

  private DeviceId only(String device) {
    List<DeviceId> named = all(List.of(device));
    if (named.size() > 1) {
      throw new IllegalArgumentException(
          "several devices are called \"%s\"; write it as TYPE/%s".formatted(device, device));
    }
    return named.get(0);
  }

  private List<DeviceId> all(List<String> devices) {
    List<DeviceId> ids = new ArrayList<>();
    for (String name : devices) {
      if (!ids.addAll(
          inventory.devices().stream()
              .filter(each -> each.device().isCalled(name))
              .map(LeasableDevice::id)
              .toList())) {
        throw unknown(name);
      }
    }
    return ids;
  }

  private IllegalArgumentException unknown(String device) {
    String names =
        inventory.devices().stream().map(each -> each.device().name()).collect(joining(", "));
    return new IllegalArgumentException(
        "no device is called \"%s\"; there are: %s".formatted(device, names));
  }

  private Quarantines marks() {
    return new Quarantines(state);
  }

  private StateFolder folder() {
    return state.asUsedBy(inventory.requester());
  }
}
