package rigbay.core.service;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import rigbay.api.Context;
import rigbay.api.ContextException;
import rigbay.api.ContextRequest;
import rigbay.api.Device;
import rigbay.api.DeviceLostException;
import rigbay.api.Holder;
import rigbay.api.Lease;
import rigbay.api.Profile;
import rigbay.api.Variable;
import rigbay.core.context.CloseLatch;
import rigbay.core.context.ContextOpener;
import rigbay.core.context.ContextOrder;
import rigbay.core.context.LiveContext;
import rigbay.core.context.LossWatch;
import rigbay.core.model.Hardware;
import rigbay.core.model.LastSeen;
import rigbay.core.model.LeasableDevice;
import rigbay.core.plugin.CoreRuntime;
import rigbay.core.steer.ProfileUse;
import rigbay.internal.identity.DeviceId;
import rigbay.internal.time.AwakeClock;
import rigbay.os.FullHeap;

/** A lease. Its devices are freed once it is closed and the last of its contexts is released. */
final class HeldLease implements Lease, LiveContext.Owner {
  private final LeaseQueue.Grant grant;
  private final List<Device> devices;
  private final ContextOpener contexts;
  private final JobPlanner jobs;
  private final LossWatch losses;
  private final Holder holder;
  private final CoreRuntime runtime;
  private final Leases leases;
  private final CloseLatch freed = new CloseLatch();

  /** Each with the name of its API. */
  private final Map<LiveContext<?>, String> live = new HashMap<>();

  private final Map<LiveContext<?>, LossWatch.Watched> watched = new HashMap<>();

  /** Those whose work has thrown while nobody listened for a loss. */
  private final Set<LiveContext<?>> doubted = new HashSet<>();

  private final Set<LiveContext<?>> stuck = new HashSet<>();
  private List<String> warnings = List.of();
  private Optional<ProfileUse> profile = Optional.empty();
  private int opening;
  private boolean openingIsStuck;
  private boolean closed;

  HeldLease(
      LeaseQueue.Grant grant,
      ContextOpener contexts,
      JobPlanner jobs,
      LossWatch losses,
      CoreRuntime runtime,
      Leases leases) {
    this.runtime = runtime;
    this.grant = grant;
    this.contexts = contexts;
    this.jobs = jobs;
    this.leases = leases;
    this.devices = LeasableDevice.devices(grant.devices());
    this.losses = losses;
    this.holder = grant.locks().holder();
    runtime.events().lease(holder, true);
  }

  @Override
  public List<Device> devices() {
    return devices;
  }

  <T> ContextOrder<T> order(ContextRequest<T> request) {
    List<Device> targets =
        request.devices().isEmpty()
            ? List.of(device())
            : request.devices().stream().map(this::own).distinct().toList();
    return new ContextOrder<>(request.on(targets), grant.inventory().hardware(), this);
  }

  @Override
  public <T> Context<T> openContext(ContextRequest<T> request) {
    ContextOrder<T> order = order(request);
    synchronized (this) {
      requireOpen();
      opening++;
    }
    try {
      LiveContext<T> context = open(order);
      synchronized (this) {
        live.put(context, request.api().name());
        if (!closed) {
          return context;
        }
      }
      // What it was opened on, such as an OpenGL context, may be released once this has thrown.
      context.beginClose();
      context.awaitRelease();
      throw closedFailure();
    } finally {
      opened();
    }
  }

  private <T> LiveContext<T> open(ContextOrder<T> order) {
    return FullHeap.excusing(ContextException.class, () -> contexts.open(order));
  }

  @Override
  public synchronized Runnable keepDevices() {
    Runnable letGo = this::opened;
    opening++;
    return letGo;
  }

  @Override
  public synchronized CompletionStage<DeviceLostException> whenLost(LiveContext<?> context) {
    String api = live.get(context);
    if (api == null || closed || stuck.contains(context)) {
      return new CompletableFuture<DeviceLostException>().minimalCompletionStage();
    }
    LossWatch.Watched own = watched.get(context);
    if (own == null) {
      Hardware hardware = grant.inventory().hardware();
      List<LastSeen> seen =
          grant.devices().stream()
              .filter(held -> context.devices().contains(held.device()))
              .map(held -> LastSeen.of(held, api, hardware))
              .toList();
      // Whoever asks again under the same name must not be given the dead card.
      own = new LossWatch.Watched(seen, grant.locks()::stopSharing);
      watched.put(context, own);
    }
    losses.add(own);
    if (doubted.remove(context)) {
      losses.doubt(own);
    }
    return own.stage;
  }

  @Override
  public synchronized void workFailed(LiveContext<?> context) {
    LossWatch.Watched own = watched.get(context);
    if (own != null) {
      losses.doubt(own);
    } else if (live.containsKey(context)) {
      doubted.add(context);
    }
  }

  @Override
  public List<Variable> variables() {
    requireOpen();

    JobPlanner.Plan plan;
    try {
      plan = jobs.plan(grant);
    } catch (DeviceLostException e) {
      grant.locks().stopSharing();
      synchronized (this) {
        watched.values().forEach(losses::doubt);
      }
      throw e;
    }
    synchronized (this) {
      requireOpen();
      List<String> all = new ArrayList<>(plan.warnings());
      try {
        grant.locks().followJobs(plan.daemons());
      } catch (IOException e) {
        all.add(
            "cannot start a shell to keep the lease ("
                + e.getMessage()
                + "), so once this process has gone, it binds only those who can see the job");
      }
      warnings = List.copyOf(all);
      profile = plan.profile();
    }
    warnings().forEach(runtime.log()::warn);
    return plan.variables();
  }

  @Override
  public Optional<Profile.Addition> arguments(List<String> command) {
    if (grant.request().profile().isPresent() && profile().isEmpty()) {
      variables();
    }
    return profile().map(use -> use.addition(command));
  }

  private synchronized Optional<ProfileUse> profile() {
    return profile;
  }

  @Override
  public synchronized List<String> warnings() {
    return warnings;
  }

  @Override
  public synchronized List<Integer> keepWith(long pid) {
    requireOpen();
    return grant.locks().keepWith(pid);
  }

  @Override
  public void close() {
    if (beginClose() && !awaitFree(AwakeClock.now())) {
      throw LiveContext.stuck(devices, contexts.closeDeadline());
    }
  }

  /** Returns whether this call was the one that closed the lease. */
  synchronized boolean beginClose() {
    if (closed) {
      return false;
    }
    closed = true;
    resumeClose();
    return true;
  }

  /** Does whatever of the closing is yet to be done. */
  synchronized void resumeClose() {
    if (closed) {
      freeIfDone();
      for (LiveContext<?> context : List.copyOf(live.keySet())) {
        unwatch(context);
        context.beginClose();
      }
    }
  }

  boolean isFreedWithin(Duration time) {
    return freed.await(time);
  }

  /**
   * Returns false if the devices are stuck. Work that closes its own lease cannot wait for itself.
   */
  boolean awaitFree(long since) {
    synchronized (this) {
      if (live.keySet().stream().anyMatch(LiveContext::waitsForThisThread)) {
        return true;
      }
    }
    if (freed.await(contexts.closeDeadline().minusNanos(AwakeClock.now() - since))) {
      return true;
    }
    synchronized (this) {
      stuck.addAll(live.keySet());
      openingIsStuck = opening > 0;
      tellIfStuck();
      return live.isEmpty() && opening == 0;
    }
  }

  @Override
  public synchronized void overdue(LiveContext<?> context) {
    if (live.containsKey(context)) {
      unwatch(context);
      stuck.add(context);
      tellIfStuck();
    }
  }

  @Override
  public synchronized void released(LiveContext<?> context) {
    live.remove(context);
    stuck.remove(context);
    unwatch(context);
    freeIfDone();
    tellIfStuck();
  }

  @Override
  public String toString() {
    return "lease of " + LiveContext.names(devices);
  }

  /** A name is no identity, and the device at hand may be from a later list with other tags. */
  private Device own(Device asked) {
    DeviceId id = DeviceId.of(asked);
    return devices.stream()
        .filter(held -> held.name().equals(asked.name()) && held.type().equals(asked.type()))
        .filter(held -> DeviceId.of(held).equals(id))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException(asked.name() + " is not part of the " + this));
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw closedFailure();
    }
  }

  private IllegalStateException closedFailure() {
    return new IllegalStateException("the " + this + " is closed");
  }

  private synchronized void opened() {
    opening--;
    openingIsStuck &= opening > 0;
    freeIfDone();
    tellIfStuck();
  }

  private void unwatch(LiveContext<?> context) {
    doubted.remove(context);
    LossWatch.Watched own = watched.remove(context);
    if (own != null) {
      losses.remove(own);
    }
  }

  private void tellIfStuck() {
    grant.locks().markStuck(openingIsStuck || !stuck.isEmpty());
  }

  private void freeIfDone() {
    if (closed && live.isEmpty() && opening == 0) {
      try {
        grant.locks().closeInOrder();
        if (!grant.locks().isLeftToOthers()) {
          runtime.events().lease(holder, false);
        }
      } catch (OutOfMemoryError e) {
        // It stays among the open leases, whose closing is resumed.
        return;
      }
      leases.freed(this);
      freed.reach();
    }
  }
}
