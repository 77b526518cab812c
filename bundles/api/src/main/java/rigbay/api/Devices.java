package rigbay.api;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The machine's devices. This is an OSGi service, and the one way in for a host.
 *
 * <p>A call that is made before the first discovery is over waits for it, except {@link
 * #leaseAsync}. From then on an OSGi {@code Condition} with the id {@link #READY} is registered. A
 * method that does not declare {@code InterruptedException} throws {@link RigbayException} if that
 * wait is interrupted. Each throws {@link ConfigException} while the config is bad and there has
 * been no good one.
 */
@ProviderType
public interface Devices {
  /** The {@code osgi.condition.id} of the condition that says that Rigbay is ready. */
  String READY = "rigbay.ready";

  /** Returns the devices that are offered to this process, whether free or not. */
  List<Device> list();

  /** Returns the state of each device now, who holds and who waits, and what went wrong. */
  Status status();

  /**
   * Like {@link #status}, with each device's {@link Usage}, which is ten seconds old at most. It
   * may wait a few seconds for the figures.
   */
  Status statusWithUsage() throws InterruptedException;

  /**
   * Returns the machine's leases that stand or have stood since a time, and its unserved requests,
   * oldest first.
   */
  List<HistoryEntry> history(Instant since);

  /** Returns what {@link Status#problems()} tells, each with its kind. */
  List<Problem> problems();

  /** Returns those processes of a lease's jobs that this process can see, the oldest first. */
  List<ProcessHandle> processes(Holder holder);

  /**
   * Returns the profile of a renderer, for {@link Request#forRenderer}.
   *
   * @throws IllegalArgumentException if there is none of this name
   */
  Profile profile(String name);

  /** Returns the profile for a program, which may be given with its folder. */
  Optional<Profile> profileFor(String program);

  /** Asks every driver again, whatever is cached, and returns when they have answered. */
  void refresh();

  /**
   * Leases whole devices, all or nothing. The caller closes the lease.
   *
   * @throws NoFitException at once, if the request could not be met even with every device free, or
   *     by the lease that it would {@linkplain Request#sharedAs share}
   * @throws BusyException if the devices that fit stay busy for as long as the request will wait
   * @throws IllegalArgumentException if a condition makes no sense for its type of device
   * @throws InterruptedException if the thread is interrupted, which is how to cancel a wait
   */
  Lease lease(Request request) throws InterruptedException;

  /**
   * Like {@link #lease}, but returns at once, even before the first discovery is over, so a UI
   * thread may call it. Requests of both kinds are served in the order of their calls.
   *
   * <p>The future fails with what {@code lease} would throw, and with {@code IllegalStateException}
   * if Rigbay stops. Whoever gets the lease from it closes that. A callback runs on a thread of
   * Rigbay's, where it may block, or on the caller's if the future is complete already.
   *
   * <p>To withdraw the request, cancel this very future, or complete it, as {@code orTimeout} does.
   * A stage that depends on it does not pass that on. If {@code cancel} returns true, nothing stays
   * leased; otherwise the outcome came first, and a lease in it is still yours to close.
   */
  CompletableFuture<Lease> leaseAsync(Request request);

  /**
   * Takes a device out of service for every user of the machine, until that is cleared. A lease
   * that holds it goes on. A quarantine for a fault never replaces an operator's.
   *
   * @throws IllegalArgumentException unless exactly one device {@linkplain Device#isCalled is
   *     called} so
   */
  void quarantine(String device, Quarantine quarantine);

  /**
   * Puts a device back in service. An operator clears any quarantine; {@code FAULT} clears only a
   * quarantine for a fault, and none of a whole card of which this is a part.
   *
   * @throws IllegalArgumentException unless exactly one device {@linkplain Device#isCalled is
   *     called} so
   */
  void clearQuarantine(String device, Quarantine.Cause authority);

  /**
   * Ends the whole tree of the job on a device, by SIGTERM and after three seconds SIGKILL, and
   * returns once its lease is over. A host that holds it is ended too, unless it lets go when its
   * job has gone.
   *
   * @return the leases that were ended
   * @throws RigbayException if this user may not signal the holder, this process holds it, or it
   *     survives
   * @throws IllegalArgumentException unless exactly one device {@linkplain Device#isCalled is
   *     called} so
   */
  List<Holder> kill(String device) throws InterruptedException;

  /**
   * Gives devices to no new lease, for every user of the machine, and returns at once. Leases go
   * on, and requests wait. It replaces an earlier drain.
   *
   * @param reason for others to read, or empty
   * @param length after which it ends by itself
   * @throws IllegalArgumentException if no device has one of the names; then none is drained
   */
  void drain(List<String> devices, String reason, Optional<Duration> length);

  /**
   * Waits until nobody holds these drained devices.
   *
   * @return false if the drain of one that is still held has ended
   */
  boolean awaitIdle(List<String> devices) throws InterruptedException;

  /**
   * Like {@link #kill} for drained devices, whose jobs' {@code rigbay run} exits with 75, so that a
   * farm runs them again.
   */
  List<Holder> evict(List<String> devices) throws InterruptedException;

  /** Ends the drains of these devices, and returns the names of those that had one. */
  List<String> resume(List<String> devices);
}
