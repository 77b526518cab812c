package rigbay.core.service;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import rigbay.api.BusyException;
import rigbay.api.Request;
import rigbay.api.RigbayException;
import rigbay.core.ledger.LeaseLocks;
import rigbay.core.ledger.QueueAlarm;
import rigbay.core.ledger.ReleaseWatch;
import rigbay.core.ledger.StateFolder;
import rigbay.core.model.Inventory;
import rigbay.core.model.LeasableDevice;
import rigbay.os.FullHeap;

/**
 * Takes requests in the order of their calls, and sees each through one {@link WaitingLine}.
 *
 * <p>All work is done in turns, under one lock. One thread takes turns while any request waits. A
 * caller that blocks anyway takes the first turn itself, so a free device costs no thread.
 */
final class LeaseQueue implements Runnable {

  /** Locked devices, with the inventory that they came from. */
  record Grant(
      LeaseLocks locks, List<LeasableDevice> devices, Inventory inventory, Request request) {}

  /** Where inventories come from. */
  interface Inventories {
    /** Returns one that has not expired, and waits for that if need be. */
    Inventory current() throws InterruptedException;

    /** Returns the latest, without waiting. There is one once {@link #current} has returned. */
    Inventory latest();

    /** Returns whether it reflects every change so far. */
    boolean isSettled(Inventory inventory);
  }

  /** What a request should know before it chooses. */
  interface Advice {
    /** May wait, as it runs outside the lock. */
    default void gather(Request request, Inventory inventory) throws InterruptedException {}

    void give(WaitingRequest waiter);
  }

  /** How many checks of plugins have borrowed devices. Nobody is refused as busy meanwhile. */
  final AtomicInteger loans = new AtomicInteger();

  private final StateFolder folder;
  private final Inventories inventories;
  private final Advice advice;
  private final ThreadFactory threads;
  private final ReentrantLock lock = new ReentrantLock(true);
  private final QueueAlarm alarm = new QueueAlarm();
  private final AtomicBoolean running = new AtomicBoolean();
  private final Queue<WaitingRequest> arrivals = new ConcurrentLinkedQueue<>();

  /** Those that a turn has taken in, until they have been told their outcome. */
  private final Set<WaitingRequest> admitted = new LinkedHashSet<>();

  /** Present while any request waits. */
  private @Nullable WaitingLine line;

  /** Whether a turn broke off, as on a full heap, so that the line may be in any state. */
  private boolean torn;

  private volatile boolean waiting;
  private volatile boolean withdrawals;
  private volatile boolean rematch;

  private volatile long nextDeadline = System.nanoTime();
  private volatile boolean closed;

  LeaseQueue(StateFolder folder, Inventories inventories, Advice advice, ThreadFactory threads) {
    this.folder = folder;
    this.inventories = inventories;
    this.advice = advice;
    this.threads = threads;
  }

  /** Puts a request last, and returns at once. If this throws, abandon the request. */
  void submit(WaitingRequest waiter) {
    arrivals.add(waiter);
    if (closed) {
      throw stopped();
    }
    wake();
    keepServing();
  }

  /** Puts a request last, and waits for its outcome. */
  Grant acquire(WaitingRequest waiter) throws InterruptedException {
    try {
      arrivals.add(waiter);
      turn(true);
      keepServing();
      waiter.await();
      return waiter.claim();
    } catch (InterruptedException | RuntimeException | Error e) {
      waiter.abandon();
      withdraw(waiter);
      lock.lock();
      try {
        arrivals.remove(waiter);
        if (torn) {
          dropLine();
        }
        finish(waiter);
      } finally {
        unlock();
      }
      throw e;
    }
  }

  /** Returns at once. The request is out of the line before any other is served. */
  void withdraw(WaitingRequest waiter) {
    waiter.withdraw();
    withdrawals = true;
    wake();
  }

  /** Tells that this process has freed a device, or given up a place. */
  void wake() {
    alarm.ring();
  }

  /** Tells that some requests have new inventories of their own. */
  void rematch() {
    rematch = true;
    wake();
  }

  /** Returns whether a turn can begin within a second. */
  boolean isAtWork() throws InterruptedException {
    boolean free = lock.tryLock(1, TimeUnit.SECONDS);
    if (free) {
      lock.unlock();
    }
    return free;
  }

  /** Starts the thread, if any request needs it. */
  void keepServing() {
    if (hasWork() && running.compareAndSet(false, true)) {
      boolean started = false;
      try {
        Thread thread = threads.newThread(FullHeap.outlasting(this));
        thread.setName("rigbay-queue");
        thread.start();
        started = true;
      } finally {
        if (!started) {
          running.set(false);
        }
      }
    }
  }

  /** Fails every request, present and future. */
  void close() {
    closed = true;
    failAll(stopped());
    wake();
  }

  @Override
  public void run() {
    var heap = new FullHeap();

    do {
      while (hasWork()) {
        heap.begin();
        try {
          turn(alarm.await(nextDeadline - System.nanoTime()));
        } catch (InterruptedException | RuntimeException | Error e) {
          if (e instanceof OutOfMemoryError || heap.wasFull()) {
            FullHeap.awaitRoom();
          } else if (e instanceof RuntimeException failure) {
            failAll(failure);
          } else {
            failAll(new RigbayException("cannot wait any longer: " + e));
          }
        }
      }
      running.set(false);
    } while (hasWork() && running.compareAndSet(false, true));
  }

  static IllegalStateException stopped() {
    return new IllegalStateException("Rigbay has stopped");
  }

  private boolean hasWork() {
    // In this order, as a turn sets the flag before it takes an arrival.
    return !arrivals.isEmpty() || waiting;
  }

  private void turn(boolean changed) throws InterruptedException {
    Inventory current = inventories.current();
    WaitingRequest next = arrivals.peek();
    if (next != null && !next.borrows) {
      advice.gather(next.request, current);
    }
    lock.lockInterruptibly();
    try {
      if (closed) {
        throw stopped();
      }
      waiting = true;
      boolean rebuild = torn;
      torn = true;
      if (rebuild) {
        dropLine();
      }
      if (rematch && line != null) {
        rematch = false;
        line.regroup();
      }
      boolean served = false;
      if (rebuild || withdrawals || System.nanoTime() - nextDeadline >= 0) {
        served = review(rebuild);
      }
      // No more than are there now, as the caller may have a request of its own to return to.
      for (int left = arrivals.size(); left > 0; left--) {
        served |= admit(arrivals.element());
      }
      if (!served && line != null) {
        Inventory latest = inventories.latest();
        line.serve(line.use(latest) || changed || rebuild, inventories.isSettled(latest));
      }
      torn = false;
    } finally {
      unlock();
    }
  }

  /** Returns whether it served the line. */
  private boolean admit(WaitingRequest waiter) {
    try {
      waiter.begin(inventories.latest());
      advice.give(waiter);
    } catch (RuntimeException e) {
      waiter.decide(null, e);
    }
    admitted.add(waiter);
    arrivals.remove();
    if (waiter.isOver()) {
      finish(waiter);
      return false;
    }
    attempt(waiter);
    return true;
  }

  /**
   * Takes out those who have withdrawn, and gives a last try to those whose wait has run out.
   *
   * @param rebuild whether to put the others into a new line
   * @return whether it served the line
   */
  private boolean review(boolean rebuild) {
    withdrawals = false;
    List<WaitingRequest> all = List.copyOf(admitted);
    for (WaitingRequest waiter : all) {
      if (waiter.isOver()) {
        finish(waiter);
      } else if (rebuild && waiter.stays) {
        line(inventories.latest()).add(waiter);
      }
    }
    boolean served = false;
    long now = System.nanoTime();
    nextDeadline = now + TimeUnit.HOURS.toNanos(1);
    for (WaitingRequest waiter : all) {
      if (!waiter.isOver() && now - waiter.deadline >= 0) {
        waiter.stays = false;
        attempt(waiter);
        served = true;
      } else if (!waiter.isOver()) {
        noteDeadline(waiter);
      }
    }
    return served;
  }

  /** Serves the line with a request in it. Unless that stays, it is out afterwards. */
  private void attempt(WaitingRequest waiter) {
    try {
      // Read first, as a loan may end at any time, but begins only in a turn.
      boolean lent = !waiter.borrows && loans.get() > 0;
      Inventory latest = inventories.latest();
      boolean settled = inventories.isSettled(latest);
      WaitingLine open = line(latest);
      open.add(waiter);
      open.serve(true, settled);
      if (!waiter.isOver() && !waiter.stays) {
        RuntimeException reason = open.whyNotServed(waiter, settled);
        open.remove(waiter);
        wake();
        if (reason == null || (lent && reason instanceof BusyException)) {
          // The plugin that brings the device may have just come, or the loan is about to end.
          waiter.deadline = System.nanoTime() + QueueAlarm.POLL.toNanos();
        } else {
          waiter.decide(null, reason);
        }
      }
    } catch (RuntimeException e) {
      waiter.decide(null, e);
    }
    if (waiter.isOver()) {
      finish(waiter);
    } else {
      noteDeadline(waiter);
    }
  }

  private void noteDeadline(WaitingRequest waiter) {
    if (waiter.deadline - nextDeadline < 0) {
      nextDeadline = waiter.deadline;
      wake();
    }
  }

  private WaitingLine line(Inventory latest) {
    WaitingLine open =
        line == null
            ? new WaitingLine(folder, latest, this::finish, new ReleaseWatch(threads, alarm::hint))
            : line;
    line = open;
    open.use(latest);
    return open;
  }

  /** Is done with a request that is decided or withdrawn. */
  private void finish(WaitingRequest waiter) {
    if (line != null && waiter.arrival != 0) {
      line.remove(waiter);
    }
    waiter.recordIfUnserved(folder);
    waiter.tell();
    admitted.remove(waiter);
  }

  private void failAll(RuntimeException failure) {
    lock.lock();
    try {
      torn = true;
      dropLine();
      for (WaitingRequest waiter : List.copyOf(admitted)) {
        waiter.decide(null, failure);
        finish(waiter);
      }
      for (WaitingRequest waiter; (waiter = arrivals.peek()) != null; arrivals.remove()) {
        waiter.decide(null, failure);
        finish(waiter);
      }
      torn = false;
    } finally {
      unlock();
    }
  }

  private void dropLine() {
    if (line != null) {
      line.close();
      line = null;
    }
    for (WaitingRequest waiter : admitted) {
      waiter.arrival = 0;
      waiter.loseSeat();
    }
  }

  private void unlock() {
    try {
      waiting = !admitted.isEmpty();
      if (line != null && (line.isEmpty() || !waiting)) {
        line.close();
        line = null;
      }
    } finally {
      lock.unlock();
    }
  }
}
