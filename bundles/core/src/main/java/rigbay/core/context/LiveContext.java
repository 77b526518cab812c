package rigbay.core.context;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import rigbay.api.Context;
import rigbay.api.ContextException;
import rigbay.api.Device;
import rigbay.api.DeviceLostException;
import rigbay.api.Durations;
import rigbay.api.PluginId;
import rigbay.api.Quirk;
import rigbay.api.StuckException;
import rigbay.core.plugin.Spin;
import rigbay.core.plugin.TimedCall;
import rigbay.core.plugin.Workers;
import rigbay.os.FullHeap;
import rigbay.spi.NativeContext;

/** An open context. It keeps work and release apart, and releases once, on a worker. */
public final class LiveContext<T> implements Context<T> {
  /** The lease, which may free its devices only after their contexts. */
  public interface Owner {
    /** The context has not been released by its deadline. */
    void overdue(LiveContext<?> context);

    void released(LiveContext<?> context);

    /** Keeps the devices leased until the returned action has run. */
    Runnable keepDevices();

    /** Returns the stage of {@link Context#whenLost}. */
    CompletionStage<DeviceLostException> whenLost(LiveContext<?> context);

    /** Work in the context has thrown, which may be the first sign of a lost device. */
    void workFailed(LiveContext<?> context);
  }

  private final List<Device> devices;
  private final List<Quirk> quirks;
  private final List<String> unknownOptions;
  private final PluginId factory;
  private final ReentrantLock turn;
  private final ContextHoldings held;
  private final Owner owner;
  private final Workers workers;
  private final Duration deadline;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CloseLatch released = new CloseLatch();

  /** Guarded by the turn. Dropped on release, so that a closed context pins no plugin. */
  private @Nullable NativeContext<T> driver;

  private volatile boolean releasing;
  private volatile @Nullable Supersession supersession;
  private volatile @Nullable Runnable afterRelease;
  private volatile Optional<String> releaseFailure = Optional.empty();

  LiveContext(
      NativeContext<T> driver,
      FactoryOpening<T> opening,
      PluginId factory,
      Supersession supersession,
      ContextParts parts) {
    this.driver = driver;
    this.devices = opening.devices();
    this.quirks = opening.quirks.listed();
    this.unknownOptions = opening.unknownOptions();
    this.turn = opening.turn();
    this.factory = factory;
    this.held = opening.held;
    this.afterRelease = opening.afterRelease();
    this.supersession = supersession;
    this.owner = opening.order.owner();
    this.workers = parts.runtime.workers();
    this.deadline = parts.deadlines.close();
  }

  @Override
  public <X extends Exception> void use(Work<T, X> work) throws X {
    call(
        handle -> {
          work.run(handle);
          return true;
        });
  }

  @Override
  public <R, X extends Exception> R call(Computation<T, R, X> work) throws X {
    // Work that is under way may call in again, even while a close waits for it.
    if (closing.get() && !turn.isHeldByCurrentThread()) {
      throw closed();
    }
    turn.lock();
    try {
      NativeContext<T> open = driver;
      if (open == null) {
        throw closed();
      }
      T handle = open.enter();
      try {
        return work.compute(handle);
      } catch (RuntimeException e) {
        owner.workFailed(this);
        throw e;
      } finally {
        open.leave();
      }
    } finally {
      turn.unlock();
    }
  }

  @Override
  public List<Device> devices() {
    return devices;
  }

  @Override
  public PluginId factory() {
    return factory;
  }

  @Override
  public boolean isSuperseded() {
    Supersession open = supersession;
    return open != null && open.hasHappened();
  }

  @Override
  public CompletionStage<DeviceLostException> whenLost() {
    return owner.whenLost(this);
  }

  @Override
  public List<Quirk> quirks() {
    return quirks;
  }

  @Override
  public void close() {
    if (!beginClose() || waitsForThisThread()) {
      return;
    }
    if (!awaitRelease()) {
      owner.overdue(this);
      throw stuck(devices, deadline);
    }
    if (releaseFailure.isPresent()) {
      throw new ContextException(
          factory + " failed to release the " + this + ": " + releaseFailure.get());
    }
  }

  /** Starts the release, and returns whether this call was the first to. */
  public boolean beginClose() {
    if (closing.getAndSet(true)) {
      return false;
    }
    try {
      workers.execute(FullHeap.outlasting(this::releaseInTurn));
    } catch (OutOfMemoryError e) {
      // A later close, or that of the lease, tries again.
      closing.set(false);
      throw e;
    }
    return true;
  }

  /** Returns the classes of the request's options that took no effect. */
  List<String> unknownOptions() {
    return unknownOptions;
  }

  /** Closes a context that nobody was given. Its devices stay leased for as long as that takes. */
  void discard() {
    afterRelease = owner.keepDevices();
    beginClose();
    awaitRelease();
  }

  /** Returns whether the release cannot happen before the calling thread's work returns. */
  public boolean waitsForThisThread() {
    return turn.isHeldByCurrentThread();
  }

  @Override
  public String toString() {
    return "context on " + names(devices);
  }

  public static StuckException stuck(List<Device> devices, Duration deadline) {
    return new StuckException(
        names(devices)
            + ": a context did not close in "
            + Durations.format(deadline)
            + "; the device stays leased until its work and its driver return, or this process ends");
  }

  public static String names(List<Device> devices) {
    return devices.isEmpty()
        ? "no device"
        : devices.stream().map(Device::name).collect(joining(", "));
  }

  /** Releases a driver's context, and returns what went wrong. */
  static Optional<String> release(NativeContext<?> context, Lock turn) {
    turn.lock();
    try {
      context.release();
      return Optional.empty();
    } catch (Throwable thrown) {
      return Optional.of(TimedCall.describe(thrown));
    } finally {
      turn.unlock();
    }
  }

  /** Returns whether it came in time. */
  public boolean awaitRelease() {
    for (long since = System.nanoTime(); Spin.goesOn(since, releasing); ) {
      if (released.isReached()) {
        return true;
      }
    }
    return released.await(deadline);
  }

  private void releaseInTurn() {
    releasing = true;
    turn.lock();
    try {
      releaseFailure = driver == null ? releaseFailure : release(driver, turn);
      driver = null;
      held.release();
    } finally {
      turn.unlock();
    }
    supersession = null;
    Runnable action = afterRelease;
    if (action != null) {
      held.quietly("what depends on a context", action::run);
    }
    afterRelease = null;
    try {
      owner.released(this);
    } finally {
      released.reach();
    }
  }

  private IllegalStateException closed() {
    return new IllegalStateException("the " + this + " is closed");
  }
}
