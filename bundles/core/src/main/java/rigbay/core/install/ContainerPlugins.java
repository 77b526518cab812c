package rigbay.core.install;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import rigbay.api.PluginStatus;
import rigbay.core.plugin.PluginRegistry;
import rigbay.core.plugin.PluginRevision;
import rigbay.core.plugin.TimedCall;
import rigbay.os.FullHeap;

/**
 * The plugins that the container installed. They are never uninstalled from here: one that a
 * dropped version supersedes is parked, which is to say stopped, until it is needed again.
 */
final class ContainerPlugins {

  private final PluginRegistry registry;
  private final PluginCheck check;
  private final InstallSteps steps;

  private final Set<Bundle> parked = new HashSet<>();
  private final Map<PluginRevision, JarState.Rejected> failed = new HashMap<>();

  ContainerPlugins(PluginCheck check, InstallSteps steps) {
    this.registry = check.plugins().registry();
    this.check = check;
    this.steps = steps;
  }

  /** Returns the container's highest version of a plugin, of those that may serve. */
  @Nullable PluginRevision highest(String name) {
    return registry.revisions().stream()
        .filter(each -> !each.isDropped() && each.isAdmitted() && each.id().name().equals(name))
        .max(Comparator.comparing(PluginRevision::version))
        .orElse(null);
  }

  /** Checks each version that the container has started beside another. */
  void checkNewcomers(SwapTrial.Occasion occasion) throws InterruptedException {
    List<PluginRevision> waiting =
        registry.revisions().stream()
            .filter(each -> runs(each) && !each.isAdmitted() && each.isPlugin())
            .toList();
    failed.keySet().retainAll(waiting);
    for (PluginRevision revision : waiting) {
      JarState.Rejected failure = failed.get(revision);
      if (failure == null || failure.isOutdated(steps.circumstances())) {
        judge(revision, occasion);
      }
    }
  }

  /**
   * Leaves a bundle that is still starting to a later look. A check during which the container
   * stops it says nothing, for it or against it.
   */
  private void judge(PluginRevision revision, SwapTrial.Occasion occasion)
      throws InterruptedException {
    long circumstances = steps.circumstances();
    int stops = revision.stops();
    if (!runs(revision) || revision.isStarting()) {
      return;
    }
    Rejection rejection = null;
    try {
      check(revision, occasion);
    } catch (Rejection e) {
      rejection = e;
    }
    failed.remove(revision);
    if (runs(revision) && stops == revision.stops()) {
      if (rejection == null) {
        registry.admit(revision);
      } else {
        failed.put(revision, new JarState.Rejected(rejection, circumstances));
      }
    }
  }

  /** Starts the parked plugins that are needed again, ahead of the switch back to them. */
  void prepare(Set<Bundle> dropped) throws InterruptedException {
    List<String> superseded = dropped.stream().map(Bundle::getSymbolicName).toList();
    for (Bundle bundle : List.copyOf(parked)) {
      PluginRevision revision = registry.revision(bundle);
      if (revision == null || !superseded.contains(revision.id().name())) {
        try {
          if (revision != null) {
            check(revision, SwapTrial.Occasion.ROUTINE);
          }
        } catch (Rejection rejection) {
          // It is all there is, and would serve after a fresh start too.
          check.runtime().log().warn(bundle + " is back, but " + rejection.reason());
        }
        parked.remove(bundle);
        steps.noteChange();
      }
    }
  }

  /** A check that fails while the heap is full is made again. */
  private void check(PluginRevision revision, SwapTrial.Occasion occasion)
      throws Rejection, InterruptedException {
    var heap = new FullHeap();
    while (true) {
      try {
        check.run(revision, occasion);
        return;
      } catch (Rejection rejection) {
        if (!heap.retries()) {
          throw rejection;
        }
      }
    }
  }

  /** Parks those that dropped versions have superseded, once they have drained. */
  void park() throws InterruptedException {
    for (PluginRevision revision : registry.revisions()) {
      PluginRevision winner = registry.active().named(revision.id().name());
      if (winner != null
          && winner.isDropped()
          && runs(revision)
          && revision.isAdmitted()
          && registry.retire(revision)) {
        parked.add(revision.bundle());
        Duration deadline = check.deadlines().plugin();
        new JarBundles(check.runtime(), deadline).retire(revision.bundle(), deadline);
      }
    }
  }

  /** Takes a version out of service that the container started beside another. */
  void reject(PluginRevision revision, Rejection failure) {
    failed.put(revision, new JarState.Rejected(failure, steps.circumstances()));
    registry.dismiss(revision);
  }

  List<PluginStatus> rejected() {
    return failed.entrySet().stream()
        .map(failure -> failure.getValue().rejection().of(failure.getKey().id(), null))
        .toList();
  }

  /** Leaves the container's bundles running as they were found, as core stops. */
  void restore(Duration patience) throws InterruptedException {
    for (Bundle bundle : parked) {
      TimedCall.Work<Boolean> start =
          call -> {
            bundle.start(Bundle.START_TRANSIENT);
            return true;
          };
      check.runtime().start(bundle + " failed to start", patience, start).awaitInterruptibly();
    }
  }

  private static boolean runs(PluginRevision revision) {
    return !revision.isDropped() && revision.bundle().getState() == Bundle.ACTIVE;
  }
}
