package rigbay.system.soak;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import rigbay.simulator.Card;
import rigbay.simulator.Machine;

/** Lets cards die and come back, and tells Rigbay nothing. Only one thread may play these moves. */
final class Deaths {
  /** Rigbay may be wrong about a card for a minute. */
  private static final Duration STALE = Duration.ofMinutes(1);

  /** NVIDIA's card stays each way for long enough that a stale answer would outlive its excuse. */
  private static final Duration NVIDIA_DWELL = Duration.ofSeconds(100);

  private final Machine machine;
  private final Ledger ledger;
  private final Set<Card> dead = ConcurrentHashMap.newKeySet();
  private final Map<Card, Instant> changed = new ConcurrentHashMap<>();
  private final ReadWriteLock amdDeath = new ReentrantReadWriteLock(true);
  private final ReadWriteLock amdReturn = new ReentrantReadWriteLock(true);

  Deaths(Machine machine, Ledger ledger) {
    this.machine = machine;
    this.ledger = ledger;
  }

  Map<String, Move> moves() {
    return Map.of("a turn for NVIDIA's card", this::nvidia, "a turn for AMD's card", this::amd);
  }

  /**
   * Starts a job that asks for this card, or for any if it is null, and meanwhile holds back those
   * turns of AMD's card that could move the job's index. Nothing could keep an index right that
   * changes between the job's start and its renderer's look at the driver.
   *
   * <p>A job may wait minutes for a card that has died, so none holds back its own card's return.
   */
  <T> T withSteadyIndex(Card asked, Callable<T> start) throws Exception {
    if (asked != null && Rig.NVIDIA.contains(asked)) {
      return start.call();
    }
    return holding(
        amdDeath.readLock(),
        Rig.MORTAL_AMD.equals(asked) ? start : () -> holding(amdReturn.readLock(), start));
  }

  boolean isDead(Card card) {
    return dead.contains(card);
  }

  /** Returns whether a job that began at this time may have been misled about the card. */
  boolean changedLately(Card card, Instant start) {
    return changed.getOrDefault(card, Instant.MIN).isAfter(start.minus(STALE));
  }

  private void nvidia() throws IOException {
    if (changed
        .getOrDefault(Rig.MORTAL_NVIDIA, Instant.MIN)
        .isBefore(Instant.now().minus(NVIDIA_DWELL))) {
      turn(Rig.MORTAL_NVIDIA);
    }
  }

  private void amd() throws IOException {
    Lock turning = (isDead(Rig.MORTAL_AMD) ? amdReturn : amdDeath).writeLock();
    turning.lock();
    try {
      turn(Rig.MORTAL_AMD);
    } finally {
      turning.unlock();
    }
  }

  private void turn(Card card) throws IOException {
    changed.put(card, Instant.now());
    boolean dies = dead.add(card);
    if (!dies) {
      dead.remove(card);
    }
    Rig.list(machine, card, !dies);
    ledger.count(dies ? "cards that died" : "cards that came back");
  }

  private static <T> T holding(Lock lock, Callable<T> work) throws Exception {
    lock.lock();
    try {
      return work.call();
    } finally {
      lock.unlock();
    }
  }
}
