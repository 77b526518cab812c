package rigbay.core.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Version;
import rigbay.api.PluginId;

/** One revision of a bundle, and the work that pins it. An update of the bundle makes another. */
public final class PluginRevision {
  /** Starts the location of each bundle that comes from the plugin folder. */
  public static final String DROPPED = "rigbay-plugin:";

  /** A context or a call, which keeps a superseded revision from being retired. */
  public final class Pin implements AutoCloseable {
    private final String what;

    private Pin(String what) {
      this.what = what;
    }

    public PluginRevision revision() {
      return PluginRevision.this;
    }

    /** Returns whether the revision has given way to another, or to none. */
    public boolean isSuperseded() {
      return !chosen;
    }

    @Override
    public void close() {
      synchronized (PluginRevision.this) {
        pins.remove(this);
      }
    }
  }

  private final Bundle bundle;
  private final PluginId id;
  private final Version version;
  private final boolean dropped;
  private final BundleFacts facts;
  private final String slot;
  private final List<Pin> pins = new ArrayList<>();

  private boolean sealed;
  private volatile @Nullable Long checksum;

  /** The interfaces under which it, or a predecessor, has had services. */
  final Set<String> kinds = ConcurrentHashMap.newKeySet();

  /** When its services last came into doubt, or zero once they are back or given up. */
  final AtomicLong disturbed = new AtomicLong();

  /** Whether its services and claims may count. A newcomer beside another must pass a check. */
  volatile boolean admitted;

  /** Whether it is the one of its name whose services and claims do count. */
  volatile boolean chosen;

  /** Whether it has passed its check since the last switch. */
  volatile boolean awaitsSwitch;

  /** The latest event of a start, until all have heard of it, Declarative Services among them. */
  volatile @Nullable BundleEvent start;

  final AtomicInteger stops = new AtomicInteger();

  /** Why a component of it did not activate. */
  volatile @Nullable String failure;

  @SuppressWarnings("JdkObsolete") // OSGi gives headers as a Dictionary.
  PluginRevision(Bundle bundle) {
    this.bundle = bundle;
    this.version = bundle.getVersion();
    this.dropped = bundle.getLocation().startsWith(DROPPED);
    String name = bundle.getBundleId() == 0 ? "host" : bundle.getSymbolicName();
    this.id = new PluginId(name == null ? bundle.getLocation() : name, version.toString());
    this.facts = new BundleFacts(bundle);
    this.slot =
        dropped
            ? BundleFacts.slot(id.name(), version, bundle.getHeaders("")::get, facts.hasTable())
            : id.name();
  }

  public Bundle bundle() {
    return bundle;
  }

  public PluginId id() {
    return id;
  }

  public Version version() {
    return version;
  }

  public BundleFacts facts() {
    return facts;
  }

  /** Returns whether it has, or a predecessor had, a service of this kind. */
  public boolean hasKind(Class<?> kind) {
    return kinds.contains(kind.getName());
  }

  /**
   * Returns a checksum of its files but for the manifest, which versions with the same code share.
   */
  public long checksum() {
    Long known = checksum;
    if (known == null) {
      known = BundleClasses.checksum(bundle);
      checksum = known;
    }
    return known;
  }

  /** See {@link BundleFacts#slot}. */
  String slot() {
    return slot;
  }

  public boolean isDropped() {
    return dropped;
  }

  public boolean isAdmitted() {
    return admitted;
  }

  /** Its bundle is active before its components are read and enabled, so that state is no sign. */
  public boolean isStarting() {
    return start != null;
  }

  /** Counts the times that its bundle has begun to stop. */
  public int stops() {
    return stops.get();
  }

  /** Returns whether it says, without running, that it is a plugin. */
  boolean isDeclared() {
    return facts.declaresAPlugin();
  }

  boolean promises(String kind) {
    return facts.promises(kind);
  }

  public boolean isPlugin() {
    return isDeclared() || dropped || !kinds.isEmpty();
  }

  /** Pins it, unless it is stopping or stopped. */
  public synchronized @Nullable Pin pin(String what) {
    if (sealed) {
      return null;
    }
    var pin = new Pin(what);
    pins.add(pin);
    return pin;
  }

  synchronized List<String> pins() {
    return pins.stream().map(pin -> pin.what).toList();
  }

  synchronized boolean isPinned() {
    return !pins.isEmpty();
  }

  /** Refuses new pins if there is none, and returns whether it may therefore be stopped. */
  synchronized boolean sealIfIdle() {
    sealed |= pins.isEmpty();
    return pins.isEmpty();
  }

  synchronized boolean isSealed() {
    return sealed;
  }

  synchronized void seal(boolean now) {
    sealed = now;
  }

  void disturb() {
    if (!kinds.isEmpty()) {
      disturbed.set(System.nanoTime() | 1);
    }
  }
}
