package rigbay.core.service;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rigbay.api.BusyException;
import rigbay.core.ledger.LeaseLocks;
import rigbay.core.ledger.LedgerPass;
import rigbay.core.ledger.LockReader;
import rigbay.core.ledger.QueueFile;
import rigbay.core.ledger.ReleaseWatch;
import rigbay.core.ledger.StateFolder;
import rigbay.core.model.Inventory;
import rigbay.core.model.LeasableDevice;
import rigbay.core.schedule.Candidates;
import rigbay.core.schedule.Scheduler;
import rigbay.os.FullHeap;
import rigbay.os.SharedFileException;
import rigbay.os.ShortageException;

/**
 * This process's requests, and their seats in the machine's queue. It acts on what the {@link
 * Scheduler} decides. Only one thread uses it at a time.
 */
final class WaitingLine {
  private final StateFolder state;
  private final WaitingGroups groups = new WaitingGroups();

  /** Those that will wait, and have yet to get a seat. */
  private final Set<WaitingRequest> unseated = new LinkedHashSet<>();

  /** Those that share a lease, by its name. Each waits for itself until one of them has it. */
  private final Map<String, Set<WaitingRequest>> sharers = new HashMap<>();

  private final Consumer<WaitingRequest> decided;
  private final ReleaseWatch watch;

  private Inventory inventory;
  private StateFolder folder;
  private LockReader locks;
  private @Nullable QueueFile file;
  private @Nullable ShortageException shortage;
  private long arrivals;
  private long renewed;

  /** {@code decided} is given each request that has its outcome, and has left the line. */
  WaitingLine(
      StateFolder state,
      Inventory inventory,
      Consumer<WaitingRequest> decided,
      ReleaseWatch watch) {
    this.decided = decided;
    this.watch = watch;
    this.state = state;
    this.inventory = inventory;
    this.folder = state.asUsedBy(inventory.requester());
    this.locks = new LockReader(folder);
    this.renewed = System.nanoTime();
  }

  boolean isEmpty() {
    return groups.isEmpty();
  }

  /** Matches every request against an inventory, and returns whether that is a new one. */
  @SuppressWarnings("ReferenceEquality") // Comparing the contents would cost as much as matching.
  boolean use(Inventory latest) {
    if (latest == inventory) {
      return false;
    }
    inventory = latest;
    folder = state.asUsedBy(latest.requester());
    locks.close();
    locks = new LockReader(folder);
    regroup();
    return true;
  }

  /** Matches every request against the latest inventory that there is for it. */
  void regroup() {
    groups.clear().forEach(this::group);
  }

  /** Puts a request last, unless it has a place. If it stays, it also gets a seat. */
  void add(WaitingRequest waiter) {
    if (waiter.arrival == 0) {
      waiter.arrival = ++arrivals;
      if (waiter.stays) {
        unseated.add(waiter);
      }
      Optional<String> name = waiter.request.sharedName();
      if (name.isPresent()) {
        sharers.computeIfAbsent(name.get(), unused -> new LinkedHashSet<>()).add(waiter);
      }
      group(waiter);
    }
  }

  void remove(WaitingRequest waiter) {
    groups.remove(waiter);
    String name = waiter.request.sharedName().orElse("");
    Set<WaitingRequest> same = sharers.get(name);
    if (same != null && same.remove(waiter) && same.isEmpty()) {
      sharers.remove(name);
    }
    unseated.remove(waiter);

    waiter.paused = false;
    QueueFile.Seat seat = waiter.seat;
    waiter.seat = null;
    waiter.arrival = 0;
    if (seat != null && file != null) {
      file.leave(seat);
    }
  }

  /**
   * Grants and refuses all that can be, and seats those who are left.
   *
   * @param changed false if nothing is known to have happened, so that a cheap look may do
   */
  void serve(boolean changed, boolean mayRefuse) {
    if (sharers.isEmpty()) {
      serveInTurn(changed, mayRefuse);
      return;
    }
    // Or two Rigbays of this JVM could each take a lease under one name.
    synchronized (LeaseLocks.SHARING) {
      int before = groups.count();
      List.copyOf(sharers.keySet()).forEach(this::joinAll);
      serveInTurn(changed || groups.count() != before, mayRefuse);
    }
  }

  private void serveInTurn(boolean changed, boolean mayRefuse) {
    var heap = new FullHeap();
    boolean due = System.nanoTime() - renewed > QueueFile.HEARTBEAT.toNanos();
    try {
      if (due) {
        refresh();
        notePauses();
      }
      QueueFile queue = file == null ? new QueueFile(folder) : file;
      file = queue;
      if (changed
          || due
          || shortage != null
          || Scheduler.mayServe(queued(groups.heads()), look(queue))) {

        boolean gated = queue.enterGate();
        try {
          queue.requireOwnFormat();
          LedgerPass ledger = look(queue);
          decide(ledger, mayRefuse);
          seat(queue, ledger, due);
        } finally {
          if (gated) {
            queue.leaveGate();
          }
        }
      }
      shortage = null;
    } catch (ShortageException e) {
      // That says nothing of the devices, and may pass.
      shortage = e;
      locks.close();
    } catch (RuntimeException e) {
      if (heap.wasFull()) {
        // JNA turns a lack of heap into other exceptions, for which no waiter should fail.
        throw new OutOfMemoryError("the heap was full: " + e);
      }
      groups.all().forEach(waiter -> fail(waiter, e));
    }
  }

  /**
   * Says why a request has not been served. It is null if it would be refused, were that allowed.
   */
  @Nullable RuntimeException whyNotServed(WaitingRequest waiter, boolean mayRefuse) {
    if (shortage != null || file == null || waiter.paused) {
      return shortage;
    }
    LedgerPass ledger = look(file);
    if (!mayRefuse
        && Scheduler.next(List.of(waiter.queued()), ledger, true).orElse(null)
            instanceof Scheduler.Refuse) {
      return null;
    }
    List<WaitingRequest> ahead = new ArrayList<>(groups.heads());
    ahead.removeIf(head -> head.compareTo(waiter) >= 0);
    ahead.add(waiter);
    List<String> obstacles =
        Scheduler.explain(queued(ahead), ledger).get(ahead.size() - 1).obstacles();
    return new BusyException(
        "the devices that fit " + waiter.request + " are busy:" + Candidates.indent(obstacles));
  }

  /** Closes its files, and so gives up every seat. */
  void close() {
    watch.stop();
    if (file != null) {
      file.close();
      file = null;
    }
    locks.close();
  }

  private void decide(LedgerPass ledger, boolean mayRefuse) {
    while (groups.count() > 0) {
      List<WaitingRequest> heads = groups.heads();
      Optional<Scheduler.Decision> decision = Scheduler.next(queued(heads), ledger, mayRefuse);
      if (decision.isEmpty()) {
        return;
      }
      WaitingRequest waiter = heads.get(decision.get().index());
      if (waiter.isStopped()) {
        waiter.paused = true;
        regroup();
      } else if (decision.get() instanceof Scheduler.Take take) {
        take(waiter, take.devices(), ledger);
      } else {
        fail(waiter, ((Scheduler.Refuse) decision.get()).reason());
      }
    }
  }

  private void take(WaitingRequest waiter, List<LeasableDevice> devices, LedgerPass ledger) {
    try {
      LeaseLocks taken = ledger.lock(devices, waiter.candidates().inventory(), waiter.applicant());
      if (taken == null) {
        watch.ignoreEcho();
      } else {
        waiter.recordedAsServed();
        grant(waiter, taken, devices);
        if (waiter.request.sharedName().isPresent()) {
          joinAll(waiter.request.sharedName().get());
        }
      }
    } catch (SharedFileException e) {
      fail(waiter, e);
    }
  }

  /** Serves all who wait under a name from the lease that has it, if there is one. */
  private void joinAll(String name) {
    for (Set<WaitingRequest> same; (same = sharers.get(name)) != null; ) {
      WaitingRequest waiter = same.iterator().next();
      LeaseLocks joined = LeaseLocks.shared(folder, name);
      if (joined == null) {
        return;
      }
      waiter.joins(folder);
      grant(waiter, joined, null);
    }
  }

  /**
   * Hands locks over, or closes them.
   *
   * @param taken null if they are those of a shared lease, which the request joins
   */
  private void grant(WaitingRequest waiter, LeaseLocks held, @Nullable List<LeasableDevice> taken) {
    boolean handed = false;
    try {
      List<LeasableDevice> devices =
          taken != null
              ? taken
              : Scheduler.join(waiter.candidates(), held.keys(), held.holder().devices());
      if (taken != null && waiter.request.sharedName().isPresent()) {
        held.shareAs(waiter.request.sharedName().get());
      }
      remove(waiter);
      waiter.decide(
          new LeaseQueue.Grant(held, devices, waiter.candidates().inventory(), waiter.request),
          null);
      handed = true;
    } catch (RuntimeException e) {
      fail(waiter, e);
    } finally {
      if (!handed) {
        held.close();
      }
    }
    decided.accept(waiter);
  }

  /** Seats the newcomers, and with {@code renewal} renews each record. */
  private void seat(QueueFile queue, LedgerPass ledger, boolean renewal) {
    boolean explained = false;
    for (WaitingRequest waiter : renewal ? groups.all() : List.copyOf(unseated)) {
      if (waiter.paused) {
        continue;
      }
      WaitingRequest head = groups.headOf(waiter);
      if (head.wait == null || (renewal && !explained)) {
        explain(ledger);
        explained = true;
      }
      Scheduler.Wait wait = requireNonNull(head.wait);
      waiter.wait = wait;
      try {
        if (unseated.contains(waiter)) {
          waiter.sit(queue, folder);
          unseated.remove(waiter);
          watch.start(folder);
        }
        if (waiter.seat != null) {
          String reason = String.join("; ", wait.obstacles());
          queue.describe(waiter.seat, waiter.caller(), waiter.request, reason, wait.places());
          waiter.recordWait(folder);
        }
      } catch (BusyException | SharedFileException e) {
        fail(waiter, e);
      }
    }
    renewed = renewal ? System.nanoTime() : renewed;
  }

  private void explain(LedgerPass ledger) {
    List<WaitingRequest> heads = groups.heads();
    List<Scheduler.Wait> waits = Scheduler.explain(queued(heads), ledger);
    for (int i = 0; i < heads.size(); i++) {
      heads.get(i).wait = waits.get(i);
    }
  }

  /** Notices a lock file that was replaced, and a folder that was made meanwhile. */
  private void refresh() {
    locks.close();
    if (file != null && !file.isCurrent(folder)) {
      close();
      for (WaitingRequest waiter : groups.all()) {
        if (waiter.seat != null) {
          waiter.loseSeat();
          unseated.add(waiter);
        }
      }
    }
  }

  private void notePauses() {
    boolean changed = false;
    for (WaitingRequest waiter : groups.all()) {
      boolean stopped = waiter.isStopped();
      changed |= stopped != waiter.paused;
      waiter.paused = stopped;
    }
    if (changed) {
      regroup();
    }
  }

  private void group(WaitingRequest waiter) {
    try {
      waiter.match(inventory);
      groups.add(waiter);
    } catch (IllegalArgumentException e) {
      fail(waiter, e);
    }
  }

  private void fail(WaitingRequest waiter, RuntimeException failure) {
    try {
      remove(waiter);
    } finally {
      waiter.decide(null, failure);
      decided.accept(waiter);
    }
  }

  private LedgerPass look(QueueFile queue) {
    return new LedgerPass(folder, locks, queue, inventory);
  }

  private static List<Scheduler.Queued> queued(List<WaitingRequest> waiters) {
    return waiters.stream().map(waiter -> waiter.queued()).toList();
  }
}
