package rigbay.core.ledger;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rigbay.api.Caller;
import rigbay.api.Drain;
import rigbay.api.Holder;
import rigbay.core.model.Inventory;
import rigbay.core.model.LauncherPids;
import rigbay.core.model.LeasableDevice;
import rigbay.core.model.LedgerSnapshot;
import rigbay.os.LiveProcess;
import rigbay.os.SharedFileException;

/** One look at the state folder, which also knows what has been locked through it since. */
public final class LedgerPass implements LedgerSnapshot {
  private static final String DAMAGED = "out of service: ";

  private final StateFolder folder;
  private final LockReader locks;
  private final QueueFile queue;
  private final Inventory inventory;
  private final Map<List<String>, Boolean> held = new HashMap<>();
  private final Map<List<String>, String> damage = new HashMap<>();
  private final Map<List<String>, Marks> marks = new HashMap<>();
  private final Map<CardNaming, Boolean> rivalled = new EnumMap<>(CardNaming.class);
  private @Nullable List<Reservation> reservations;

  public LedgerPass(StateFolder folder, LockReader locks, QueueFile queue, Inventory inventory) {
    this.folder = folder;
    this.locks = locks;
    this.queue = queue;
    this.inventory = inventory;
  }

  /** Locks all of some devices, or none if one turns out to be held. */
  public @Nullable LeaseLocks lock(
      List<LeasableDevice> devices, Inventory requested, Applicant applicant) {
    Caller caller = applicant.caller();
    Optional<LauncherPids> launcher = requested.requester().launcher();
    long pid = launcher.map(LauncherPids::job).orElse(caller.pid());
    var holder = new Caller(pid, caller.user(), caller.program());
    var lease =
        new LeaseLocks(
            folder, holder, applicant.label(), launcher.map(LauncherPids::keeper).orElse(0L));
    rivalled.clear();
    boolean whole = false;
    try {
      LockTaker taker = lease.taker();
      for (LeasableDevice device : devices) {
        CardNaming naming = CardNaming.of(device, requested);
        String name = device.device().name();
        if (!(naming == null
            ? taker.take(name, device.id())
            : taker.take(name, device.id(), naming))) {
          held.put(device.id().keys(), true);
          return null;
        }
      }
      devices.forEach(device -> held.put(device.id().keys(), true));
      lease.record(applicant, devices);
      whole = true;
      return lease;
    } finally {
      if (!whole) {
        lease.close();
      }
    }
  }

  @Override
  public boolean isHeld(LeasableDevice device) {
    List<String> keys = device.id().keys();
    try {
      return held.computeIfAbsent(
          keys, unused -> locks.isHeld(device.id()) || rival(device) != null);
    } catch (SharedFileException e) {
      // A lock file that has been tampered with costs only its own device.
      damage.put(keys, String.valueOf(e.getMessage()));
      held.put(keys, true);
      return true;
    }
  }

  @Override
  public Optional<String> describeHolder(LeasableDevice device, long asker) {
    Optional<Holder> holder = locks.holder(device.id());
    if (holder.isEmpty()) {
      CardNaming naming = rival(device);
      return naming == null ? Optional.empty() : Optional.of(": " + naming.obstacle());
    }
    return Optional.of(
        " is held by "
            + holder.get().caller()
            + (holder.get().stuck() ? ", stuck in its driver" : "")
            + (isAncestor(holder.get(), asker)
                ? ", which started this process and may be waiting for it"
                : ""));
  }

  @Override
  public Optional<String> outOfService(LeasableDevice device, boolean despiteQuarantine) {
    List<String> keys = device.id().keys();
    if ((isHeld(device) && damage.containsKey(keys)) || despiteQuarantine) {
      return Optional.ofNullable(damage.get(keys)).map(DAMAGED::concat);
    }
    try {
      return marks(device).quarantine().map(quarantine -> "quarantined: " + quarantine.reason());
    } catch (SharedFileException e) {
      return Optional.of(DAMAGED + e.getMessage());
    }
  }

  /** A job's own requests are part of it, and a drain waits for the job. */
  @Override
  public Optional<Drain> drain(LeasableDevice device) {
    try {
      return folder.enclosingLease().isPresent() ? Optional.empty() : marks(device).drain();
    } catch (SharedFileException outOfService) {
      return Optional.empty();
    }
  }

  @Override
  public int crashes(LeasableDevice device) {
    return locks.crashes(device.id());
  }

  @Override
  public List<String> places(LeasableDevice device) {
    return isHeld(device) && damage.containsKey(device.id().keys())
        ? List.of()
        : locks.places(device.id().keys());
  }

  @Override
  public List<Reservation> reservations() {
    if (reservations == null) {
      reservations = queue.reservations();
    }
    return reservations;
  }

  private Marks marks(LeasableDevice device) {
    return marks.computeIfAbsent(device.id().withWholes(), new Quarantines(folder)::marks);
  }

  /** Returns how a device is named, if a lease of the other naming stands. */
  private @Nullable CardNaming rival(LeasableDevice device) {
    CardNaming naming = CardNaming.of(device, inventory);
    return naming != null && rivalled.computeIfAbsent(naming, locks::hasRival) ? naming : null;
  }

  private static boolean isAncestor(Holder holder, long asker) {
    return LiveProcess.lineage(asker).stream()
        .skip(1)
        .anyMatch(each -> each.pid() == holder.caller().pid());
  }
}
