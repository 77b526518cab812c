package rigbay.core.plugin;

import java.time.Duration;
import java.util.Collection;
import org.osgi.framework.Bundle;

/**
 * Tells whether a revision's services are away only for a moment, as in a container's plain update.
 * That begins just as a stop does, so time alone can tell the two apart.
 */
public final class UpdateGrace {
  /** How long a bundle may lie still between two steps of an update. */
  static final Duration PAUSE = Duration.ofSeconds(2);

  /** How long it may take to stop or to start. */
  private static final Duration STEP = Duration.ofSeconds(10);

  private UpdateGrace() {}

  static boolean isRecent(PluginRevision revision) {
    long since = revision.disturbed.get();
    return since != 0 && System.nanoTime() - since < PAUSE.toNanos();
  }

  /** Returns what serves, once no service of these kinds is away, unless interrupted. */
  static ActivePlugins awaitWhole(
      PluginRegistry registry, ComponentStates components, Collection<String> kinds) {
    while (true) {
      ActivePlugins now = registry.active();
      boolean away = false;
      for (PluginRevision revision : now.revisions()) {
        for (String kind : kinds) {
          away = away || isAway(revision, kind, components);
        }
      }
      if (away ? !pause() : registry.isLatest(now)) {
        return now;
      }
    }
  }

  /**
   * Waits for a running bundle's plugins, which another thread may be about to register. Returns
   * whether one of them lacks a service instead.
   */
  public static boolean awaitComponents(Bundle bundle, ComponentStates components) {
    long start = System.nanoTime();
    while (!components.haveSettled(bundle)) {
      boolean missing = components.missingService(bundle).isPresent();
      if (missing || System.nanoTime() - start > PAUSE.toNanos() || !pause()) {
        return missing;
      }
    }
    return false;
  }

  /** Waits a moment for a plugin that is away. Returns false if the thread is interrupted. */
  public static boolean pause() {
    try {
      Thread.sleep(1);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Returns whether a revision's services of this kind are expected back in a moment. */
  public static boolean isAway(PluginRevision revision, String kind, ComponentStates components) {
    long since = revision.disturbed.get();
    if (since == 0 || !revision.kinds.contains(kind)) {
      return false;
    }
    Bundle bundle = revision.bundle();
    if (!components.haveSettled(bundle)) {
      int state = bundle.getState();
      boolean moving =
          state == Bundle.ACTIVE
              ? revision.isStarting() || components.areUnread(bundle)
              : state == Bundle.STARTING || state == Bundle.STOPPING;
      if (System.nanoTime() - since < (moving ? STEP : PAUSE).toNanos()) {
        return true;
      }
    }
    return !revision.disturbed.compareAndSet(since, 0);
  }
}
