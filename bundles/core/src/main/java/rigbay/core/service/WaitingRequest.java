package rigbay.core.service;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import rigbay.api.BusyException;
import rigbay.api.Caller;
import rigbay.api.NoFitException;
import rigbay.api.Request;
import rigbay.core.ledger.Applicant;
import rigbay.core.ledger.QueueFile;
import rigbay.core.ledger.StateFolder;
import rigbay.core.model.Inventory;
import rigbay.core.schedule.Candidates;
import rigbay.core.schedule.Scheduler;
import rigbay.os.Client;
import rigbay.os.LiveProcess;

/**
 * One request, from its call until its outcome is claimed. Its monitor guards the outcome, and the
 * lock of the {@link LeaseQueue} all else.
 */
final class WaitingRequest implements Comparable<WaitingRequest> {
  private static final Duration LONGEST_LIMIT = Duration.ofDays(36_500);

  /** What a launcher exits with. */
  private static final Map<Class<?>, Integer> STATUSES =
      Map.of(BusyException.class, 75, NoFitException.class, 69);

  final Request request;

  /** Whether Rigbay itself wants the devices, for a moment. */
  final boolean borrows;

  /** Its place in this process's order, or zero while it is in no line. */
  long arrival;

  /** When its wait runs out, by {@link System#nanoTime}. */
  long deadline;

  /** False once its wait has run out. */
  boolean stays;

  QueueFile.@Nullable Seat seat;

  /** A seat that was lost with its line, and whose place it may have again. */
  QueueFile.@Nullable Seat formerSeat;

  Scheduler.@Nullable Wait wait;

  /** Whether the command that it is for has been stopped, so that others pass it. */
  boolean paused;

  private final @Nullable Asker asker;
  private final String program;
  private final @Nullable Runnable whenDecided;
  private final CountDownLatch decided = new CountDownLatch(1);
  private @Nullable Caller caller;
  private @Nullable Candidates candidates;
  private List<Set<String>> neighbours = List.of();
  private LeaseQueue.@Nullable Grant grant;
  private @Nullable RuntimeException failure;

  /** Its wait in the history, and the seat that it had then. */
  private long entry;

  private QueueFile.@Nullable Seat recorded;
  private boolean withdrawn;
  private boolean told;

  /** {@code whenDecided} runs under the queue's lock, so it must only hand the news on. */
  WaitingRequest(Request request, String program, boolean borrows, @Nullable Runnable whenDecided) {
    this(request, program, borrows, whenDecided, null);
  }

  WaitingRequest(
      Request request,
      String program,
      boolean borrows,
      @Nullable Runnable whenDecided,
      @Nullable Asker asker) {
    this.asker = asker;
    this.request = request;
    this.program = program;
    this.borrows = borrows;
    this.whenDecided = whenDecided;
  }

  /** Starts its wait, in which the time for discovery does not count. */
  void begin(Inventory own) {
    Inventory inventory = asker == null ? own : asker.counterpart(own);
    caller = new Caller(inventory.requester().pid(), inventory.requester().user(), program);
    candidates = new Candidates(request, inventory);
    Duration limit = request.waitLimit().orElse(LONGEST_LIMIT);
    stays = !limit.isZero();
    Client.QueueTicket place = client().flatMap(Client::place).orElse(null);
    if (place != null) {
      formerSeat = new QueueFile.Seat(0, place.ticket(), place.since());
      limit = limit.minus(Duration.between(place.since(), Instant.now()));
    }
    deadline =
        System.nanoTime() + (limit.compareTo(LONGEST_LIMIT) < 0 ? limit : LONGEST_LIMIT).toNanos();
  }

  /** Returns whether it is for a command that is stopped just now. */
  boolean isStopped() {
    return client().filter(client -> LiveProcess.isStopped(client.pid())).isPresent();
  }

  /** Takes a seat, and tells the command that it is for. */
  void sit(QueueFile queue, StateFolder folder) {
    QueueFile.Seat taken =
        asker != null && asker.isGuest()
            ? queue.joinApart(formerSeat, folder)
            : queue.join(formerSeat);
    seat = taken;
    formerSeat = null;

    var place = new Client.QueueTicket(taken.ticket(), taken.since());
    client().ifPresent(client -> client.usher().seat(place, queue.descriptors(taken)));
  }

  /** Gives up its seat in a line that has gone, and keeps its place for the next. */
  void loseSeat() {
    formerSeat = seat == null ? formerSeat : seat;
    seat = null;
  }

  /** Call this once its seat has a record, or it would seem to have given up. */
  void recordWait(StateFolder folder) {
    if (recorded == null) {
      recorded = seat;
      entry = applicant().recordWait(folder);
    }
  }

  Applicant applicant() {
    return new Applicant(
        caller(), request.label(), recorded == null ? formerSeat : recorded, entry, !borrows);
  }

  /** Call this once it is over. */
  synchronized void recordIfUnserved(StateFolder folder) {
    if (entry != 0) {
      Integer status =
          failure == null || client().isEmpty() ? null : STATUSES.get(failure.getClass());
      applicant()
          .recordUnserved(folder, status == null ? OptionalInt.empty() : OptionalInt.of(status));
    }
    entry = 0;
  }

  /** Says that its wait has ended in another's lease, which the history has already. */
  void joins(StateFolder folder) {
    if (entry != 0) {
      applicant().forgetWait(folder);
      entry = 0;
    }
  }

  /** Says that its lease has taken its place in the history. */
  void recordedAsServed() {
    entry = 0;
  }

  private Optional<Client> client() {
    return Optional.ofNullable(asker == null ? null : asker.client());
  }

  Caller caller() {
    return requireNonNull(caller);
  }

  Candidates candidates() {
    return requireNonNull(candidates);
  }

  void preferClose(List<Set<String>> groups) {
    neighbours = groups;
    candidates().preferClose(groups);
  }

  void match(Inventory own) {
    Inventory inventory = asker == null ? own : asker.counterpart(own);
    if (!candidates().isFor(inventory)) {
      boolean waited = seat != null || formerSeat != null;
      candidates = waited ? candidates().in(inventory) : new Candidates(request, inventory);
      candidates.preferClose(neighbours);
    }
  }

  Scheduler.Queued queued() {
    long rank = QueueFile.rank(seat == null ? formerSeat : seat, request.priority());
    return new Scheduler.Queued(candidates(), rank, caller());
  }

  /** Takes over a grant, and frees it if it comes too late. This needs no heap. */
  void decide(LeaseQueue.@Nullable Grant granted, @Nullable RuntimeException failed) {
    synchronized (this) {
      if (!isOver()) {
        grant = granted;
        failure = failed;
        decided.countDown();
        return;
      }
    }
    if (granted != null) {
      granted.locks().close();
    }
  }

  /** Passes the news on, once it is decided. If that throws, it may be called again. */
  void tell() {
    if (whenDecided != null && !told && decided.getCount() == 0) {
      whenDecided.run();
      told = true;
    }
  }

  /** Returns whether it is decided or withdrawn. */
  synchronized boolean isOver() {
    return withdrawn || decided.getCount() == 0;
  }

  /** Refuses every later outcome. One that is there already is still the caller's to claim. */
  synchronized void withdraw() {
    withdrawn = true;
  }

  void await() throws InterruptedException {
    if (decided.getCount() > 0) {
      decided.await();
    }
  }

  /** Returns the grant of a request that is decided, or throws why there is none. */
  synchronized LeaseQueue.Grant claim() {
    if (failure != null) {
      throw failure;
    }
    return requireNonNull(grant);
  }

  /** Withdraws it, and frees a grant that came too late to be claimed. */
  void abandon() {
    withdraw();
    if (grant != null) {
      grant.locks().close();
    }
  }

  @Override
  public int compareTo(WaitingRequest other) {
    int order = Integer.compare(other.request.priority(), request.priority());
    return order != 0 ? order : Long.compare(arrival, other.arrival);
  }
}
