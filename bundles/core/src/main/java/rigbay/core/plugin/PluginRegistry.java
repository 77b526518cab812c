package rigbay.core.plugin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.SynchronousBundleListener;
import rigbay.api.PluginStatus;
import rigbay.os.FullHeap;

/**
 * Follows the framework's bundles and their services of {@code rigbay.spi}, and keeps the {@link
 * ActivePlugins} of those that serve. A plugin that needs no check is not activated until core
 * calls it.
 */
public final class PluginRegistry implements SynchronousBundleListener {
  public static final String SPI = "rigbay.spi.";

  /** Matches the services of plugins. */
  public static final String FILTER = "(objectClass=" + SPI + "*)";

  private static final Set<String> CONTEXT_KINDS =
      Set.of(SPI + "ContextFactory", SPI + "CallRemedy");

  /** The threads that are running a plugin's code for its check. */
  public final Set<Thread> checkers = ConcurrentHashMap.newKeySet();

  private final CoreRuntime runtime;
  private final Bundle core;

  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  private final Map<Long, PluginRevision> revisions = new TreeMap<>();
  private final Map<Object, PluginService<?>> services = new HashMap<>();

  /** Revisions that were updated or uninstalled while pinned. */
  private final List<PluginRevision> departed = new ArrayList<>();

  private InstallResult installed = InstallResult.NONE;
  private long arrivals;
  private FullHeap sinceCatchUp = new FullHeap();
  private volatile ActivePlugins active = new ActivePlugins(List.of(), List.of());

  public PluginRegistry(CoreRuntime runtime) {
    this.runtime = runtime;
    this.core = runtime.context().getBundle();
    runtime.context().addBundleListener(this::afterBundleChanged);
    runtime.context().addBundleListener(this);
    List.of(runtime.context().getBundles()).forEach(this::revision);
    rechoose();
  }

  public void add(ServiceReference<?> reference) {
    Bundle bundle = reference.getBundle();
    PluginRevision revision = bundle == null ? null : revision(bundle);
    if (revision != null) {
      var plugin = new PluginService<>(reference, revision, this, runtime);
      synchronized (this) {
        revision.kinds.addAll(plugin.kinds());
        services.putIfAbsent(reference.getProperty(Constants.SERVICE_ID), plugin);
      }
      rechoose();
      runtime.components().tracked.add((Long) reference.getProperty(Constants.SERVICE_ID));
      if (revision.chosen) {
        changed();
      }
    }
  }

  public void remove(ServiceReference<?> reference) {
    removeService(reference.getProperty(Constants.SERVICE_ID));
  }

  /**
   * Makes up for the framework's events that a full heap has cut short. Call it from one thread.
   */
  public void catchUp() {
    if (!sinceCatchUp.wasFull()) {
      return;
    }
    var next = new FullHeap();
    Set<Object> gone;
    synchronized (this) {
      gone = new HashSet<>(services.keySet());
    }
    for (ServiceReference<?> reference : registered()) {
      if (!gone.remove(reference.getProperty(Constants.SERVICE_ID))) {
        add(reference);
      }
    }
    gone.forEach(this::removeService);
    for (PluginRevision revision : revisions()) {
      if (revision.bundle().getState() == Bundle.UNINSTALLED) {
        replace(revision.bundle(), null);
      }
      revision.start = null;
    }
    rechoose();
    changed();
    sinceCatchUp = next;
  }

  private ServiceReference<?>[] registered() {
    try {
      ServiceReference<?>[] all = runtime.context().getServiceReferences((String) null, FILTER);
      return all == null ? new ServiceReference<?>[0] : all;
    } catch (InvalidSyntaxException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private void removeService(Object id) {
    PluginService<?> plugin;
    synchronized (this) {
      plugin = services.remove(id);
      if (plugin == null) {
        return;
      }
      plugin.revision().disturb();
      plugin.withdraw();
      runtime.components().tracked.remove((Long) id);
      rechoose();
    }
    if (plugin.revision().chosen) {
      changed();
    }
  }

  @Override
  public void bundleChanged(BundleEvent event) {
    Bundle bundle = event.getBundle();
    int type = event.getType();
    if (type == BundleEvent.UPDATED || type == BundleEvent.UNINSTALLED) {
      replace(bundle, type == BundleEvent.UPDATED ? new PluginRevision(bundle) : null);
      return;
    }
    PluginRevision revision = revision(bundle);
    if (revision == null || type == BundleEvent.RESOLVED || type == BundleEvent.UNRESOLVED) {
      return;
    }
    revision.disturb();
    if (type == BundleEvent.STOPPING) {
      revision.stops.incrementAndGet();
      revision.seal(true);
      if (revision.isPinned() && bundle.getBundleId() != 0) {
        // Nobody waited for its contexts and calls, and an update or an uninstall may follow.
        BundleClasses.load(bundle);
      }
    } else if (type == BundleEvent.STARTING || type == BundleEvent.LAZY_ACTIVATION) {
      revision.seal(false);
      revision.failure = null;
    }
    synchronized (this) {
      // If a check's own starts counted, a plugin that starts a bundle would be checked for ever.
      boolean arrives =
          type == BundleEvent.STARTED
              && !revision.isDropped()
              && !checkers.contains(Thread.currentThread());
      arrivals += arrives ? 1 : 0;
      revision.start = arrives || type == BundleEvent.STARTING ? event : null;
      rechoose();
    }
  }

  /** Runs after the synchronous listeners, of which Declarative Services may well be the last. */
  private synchronized void afterBundleChanged(BundleEvent event) {
    PluginRevision revision = revisions.get(event.getBundle().getBundleId());
    if (revision != null && event.equals(revision.start)) {
      revision.start = null;
      arrivals++;
    }
  }

  /** Returns what serves now, without waiting for what is being updated. */
  public ActivePlugins active() {
    return active;
  }

  /**
   * Adds a listener to changes. It runs inside the framework's events, so it must only take note.
   */
  public void listen(Runnable listener) {
    listeners.add(listener);
  }

  /** Switches, in one step, to what the plugin folder has come to. */
  public synchronized void switchTo(InstallResult next) {
    installed = next;
    for (PluginRevision revision : revisions.values()) {
      revision.awaitsSwitch = false;
      if (revision.isDropped()) {
        revision.admitted = next.serving().containsKey(revision.bundle());
      }
    }
    rechoose();
  }

  /** Lets a version count that the container installed beside another. */
  public synchronized void admit(PluginRevision revision) {
    revision.admitted = true;
    rechoose();
  }

  /** Takes an admitted version of the container's out of service again. */
  public synchronized void dismiss(PluginRevision revision) {
    revision.admitted = false;
    rechoose();
  }

  /** Returns what would serve if a plugin had this revision, or with null if it were absent. */
  public synchronized ActivePlugins suppose(
      ActivePlugins base, String name, @Nullable PluginRevision revision) {
    return base.with(name, revision, services.values());
  }

  /** Notes that a version has passed its check. */
  public void passed(PluginRevision revision) {
    revision.awaitsSwitch = revision.isDropped();
  }

  /**
   * Returns what will serve after the next switch, as far as that is known. Jars may come together.
   */
  public synchronized ActivePlugins upcoming() {
    ActivePlugins next = active;
    for (PluginRevision revision : revisions.values()) {
      PluginRevision rival = next.named(revision.id().name());
      if (revision.awaitsSwitch
          && revision.slot().equals(revision.id().name())
          && (rival == null || rival.version().compareTo(revision.version()) < 0)) {
        next = suppose(next, revision.id().name(), revision);
      }
    }
    return next;
  }

  /** Returns whether a revision has drained. If so it takes no more work, and may be stopped. */
  public synchronized boolean retire(PluginRevision revision) {
    return !revision.chosen && revision.sealIfIdle();
  }

  public synchronized List<PluginRevision> revisions() {
    return new ArrayList<>(revisions.values());
  }

  /** Returns the present revision of a bundle, or null if it is uninstalled. */
  public @Nullable PluginRevision revision(Bundle bundle) {
    synchronized (this) {
      PluginRevision known = revisions.get(bundle.getBundleId());
      if (known != null) {
        return known;
      }
    }
    // This asks the framework, which may hold locks of its own.
    var revision = new PluginRevision(bundle);
    synchronized (this) {
      if (bundle.getState() != Bundle.UNINSTALLED && !revisions.containsKey(bundle.getBundleId())) {
        for (PluginRevision other : revisions.values()) {
          if (other.id().name().equals(revision.id().name())) {
            revision.kinds.addAll(other.kinds);
          }
        }
        revisions.put(bundle.getBundleId(), revision);
      }
      return revisions.get(bundle.getBundleId());
    }
  }

  /** Grows with each start of a container's bundle, which may bring what a plugin lacked. */
  public synchronized long arrivals() {
    return arrivals;
  }

  public synchronized List<PluginStatus> statuses() {
    List<PluginRevision> all = revisions();
    all.addAll(departed);
    return installed.describe(all, active, core);
  }

  public synchronized List<PluginStatus> rejected() {
    return installed.rejected();
  }

  /** Tells the listeners to events how the plugins stand, in order with every other report. */
  public synchronized void report() {
    runtime.events().plugins(this);
  }

  /** Takes the lock, so that a change that is under way counts. */
  public synchronized boolean isLatest(ActivePlugins seen) {
    return seen.equals(active);
  }

  private synchronized void replace(Bundle bundle, @Nullable PluginRevision next) {
    PluginRevision old = revisions.remove(bundle.getBundleId());
    if (old != null) {
      old.seal(true);
      departed.add(old);
      runtime.workers().renew();
    }
    if (next != null) {
      if (old != null) {
        next.kinds.addAll(old.kinds);
        next.admitted = old.admitted;
      }
      next.disturb();
      revisions.put(bundle.getBundleId(), next);
    }
    rechoose();
  }

  private synchronized void rechoose() {
    admitFirstComers();
    ActivePlugins before = active;
    var after = new ActivePlugins(revisions.values(), services.values());
    boolean matters = false;
    for (PluginRevision revision : after.revisions()) {
      if (!revision.chosen && revision.bundle().getState() != Bundle.ACTIVE) {
        revision.disturb();
      }
      matters |= !revision.chosen && shapesInventory(revision);
      revision.chosen = true;
    }
    matters |= !after.drivers().equals(before.drivers());
    active = after;
    for (PluginRevision revision : before.revisions()) {
      if (!after.has(revision)) {
        matters |= shapesInventory(revision);
        revision.chosen = false;
      }
    }
    departed.removeIf(gone -> !gone.isPinned());
    runtime.events().plugins(this);
    if (matters) {
      changed();
    }
  }

  /** A container's bundle with no version before it has nothing to displace, and needs no check. */
  private void admitFirstComers() {
    Set<String> taken = new HashSet<>();
    revisions.values().stream()
        .filter(each -> each.admitted)
        .forEach(each -> taken.add(each.id().name()));
    for (PluginRevision revision : revisions.values()) {
      if (!revision.isDropped() && taken.add(revision.id().name())) {
        revision.admitted = true;
      }
    }
  }

  private static boolean shapesInventory(PluginRevision revision) {
    return !CONTEXT_KINDS.containsAll(revision.kinds);
  }

  /** Tells the listeners. */
  public void changed() {
    active.forgetDerived();
    listeners.forEach(Runnable::run);
  }
}
