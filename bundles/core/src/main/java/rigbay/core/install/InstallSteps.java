package rigbay.core.install;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import rigbay.core.install.InstallPlan.ContainerBundle;
import rigbay.core.plugin.CoreRuntime;
import rigbay.core.plugin.PluginRegistry;
import rigbay.core.plugin.PluginRevision;
import rigbay.os.FullHeap;

/** Keeps the state of each jar, and carries out the steps of the {@link InstallPlan}. */
final class InstallSteps {
  /** How long a check that ran out of time may take to heed its interrupt. */
  private static final Duration AFTER_INTERRUPT = Duration.ofMillis(200);

  private final PluginRegistry registry;
  private final CoreRuntime runtime;
  private final JarBundles bundles;
  private final PluginFolders folders;
  private final JarCopies copies;
  private final PluginCheck check;
  private final FailureMemory memory;
  private final Duration deadline;
  private final Map<PluginJar, JarState> states = new HashMap<>();

  /** The bundles of versions that were rejected while they served, until they have drained. */
  private final Set<Long> dismissed = new HashSet<>();

  private FullHeap sinceSweep = new FullHeap();
  private long changes;
  private volatile boolean hung;

  InstallSteps(PluginFolders folders, JarCopies copies, PluginCheck check, FailureMemory memory) {
    this.registry = check.plugins().registry();
    this.runtime = check.runtime();
    this.folders = folders;
    this.copies = copies;
    this.check = check;
    this.memory = memory;
    this.deadline = check.deadlines().plugin();
    this.bundles = new JarBundles(runtime, deadline);
  }

  long circumstances() {
    return changes + registry.arrivals();
  }

  void noteChange() {
    changes++;
  }

  /**
   * Reads the folder. A file that is touched gets a new check, and one that goes may end a clash.
   */
  void scan() {
    List<PluginJar> touched = new ArrayList<>();
    changes += folders.scan(touched) ? 1 : 0;
    touched.forEach(this::pardon);
    Set<String> records = memory.records();
    for (PluginFile file : folders.files()) {
      for (PluginJar jar : file.jars()) {
        if (!(states.get(jar) instanceof JarState.Rejected)) {
          memory
              .recall(jar, file.stamp(), Rejection.Kind.AT_WORK, records)
              .ifPresent(failure -> dismiss(jar, failure));
        }
      }
    }
  }

  /** Takes a version that serves out of service, and tells other hosts. */
  void reject(Bundle bundle, Rejection failure) {
    for (PluginFile file : folders.files()) {
      for (PluginJar jar : file.jars()) {
        if (bundle.equals(bundle(jar))) {
          if (failure.kind() == Rejection.Kind.AT_WORK) {
            memory.remember(jar, file.stamp(), failure);
          }
          dismiss(jar, failure);
        }
      }
    }
  }

  private void dismiss(PluginJar jar, Rejection failure) {
    if (states.put(jar, new JarState.Rejected(failure, circumstances()))
        instanceof JarState.Installed was) {
      dismissed.add(was.bundle());
    }
    changes++;
  }

  /**
   * Gives a jar another try, here and in hosts that start later. Returns whether it was rejected.
   */
  boolean forgive(PluginJar jar) {
    boolean rejected = states.get(jar) instanceof JarState.Rejected;
    pardon(jar);
    memory.forget(jar);
    return rejected;
  }

  private void pardon(PluginJar jar) {
    if (states.get(jar) instanceof JarState.Rejected) {
      states.remove(jar);
    }
  }

  InstallPlan plan() {
    long circumstances = circumstances();
    List<ContainerBundle> container = new ArrayList<>();
    // The registry hears of an uninstall only some time after the framework has let the bundle go.
    Set<Long> present = new HashSet<>();
    for (Bundle bundle : runtime.context().getBundles()) {
      present.add(bundle.getBundleId());
    }
    for (PluginRevision revision : registry.revisions()) {
      if (!revision.isDropped()) {
        container.add(
            new ContainerBundle(
                revision.id().name(),
                revision.version(),
                revision.isPlugin(),
                revision.isAdmitted(),
                copies.of(revision)));
      }
    }
    return new InstallPlan(folders.files(), Map.copyOf(states), container, present, circumstances);
  }

  /** Takes every step but the last, and returns the bundles that are to serve, with their files. */
  Map<Bundle, Path> prepare(SwapTrial.Occasion ofNewFiles) throws InterruptedException {
    InstallPlan.Step step = plan().next();
    for (; !(step instanceof InstallPlan.Serve); step = plan().next()) {
      boolean isNew = step instanceof InstallPlan.CheckJar trial && trial.stamp().isPresent();
      take(step, isNew ? ofNewFiles : SwapTrial.Occasion.ROUTINE, List.of());
    }
    Map<Bundle, Path> serving = new HashMap<>();
    for (Map.Entry<PluginJar, Path> winner : ((InstallPlan.Serve) step).winners().entrySet()) {
      Bundle bundle = bundle(winner.getKey());
      if (bundle == null) {
        // The container has uninstalled it since the plan was made.
        return prepare(ofNewFiles);
      }
      serving.put(bundle, winner.getValue());
    }
    return serving;
  }

  /** Checks a jar unless that is settled, and returns its bundle if it works. */
  @Nullable Bundle bringUp(PluginJar jar) throws InterruptedException {
    take(plan().bringUp(jar, Optional.empty()), SwapTrial.Occasion.ROUTINE, List.of());
    return bundle(jar);
  }

  /** A check may import from the {@code delivered} jars too, which are not in the folder yet. */
  void take(InstallPlan.@Nullable Step step, SwapTrial.Occasion occasion, List<PluginJar> delivered)
      throws InterruptedException {
    if (step instanceof InstallPlan.Mark mark && mark.state() instanceof JarState.Idle) {
      states.remove(mark.jar());
    } else if (step instanceof InstallPlan.Mark mark) {
      states.put(mark.jar(), mark.state());
    } else if (step instanceof InstallPlan.Keep keep) {
      folders.of(keep.file()).keep(keep.file());
    } else if (step instanceof InstallPlan.FallBack back) {
      folders.of(back.file()).fallBack(back.file());
    } else if (step instanceof InstallPlan.CheckJar trial) {
      states.put(trial.jar(), judge(trial, occasion, delivered));
    }
  }

  /** A check that fails while the heap is full is made again. */
  private JarState judge(
      InstallPlan.CheckJar trial, SwapTrial.Occasion occasion, List<PluginJar> delivered)
      throws InterruptedException {
    var heap = new FullHeap();
    // A bundle that starts during the check may bring what the check has missed.
    long arrivals = registry.arrivals();
    while (true) {
      try {
        retireStrays();
        long bundle = installAndCheck(trial, occasion, delivered, heap).getBundleId();
        changes++;
        return new JarState.Installed(bundle);
      } catch (Rejection rejection) {
        if (!heap.retries()) {
          // Other content of its version may have been refused for its sake.
          changes += rejection.kind() == Rejection.Kind.CIRCUMSTANTIAL ? 0 : 1;
          return new JarState.Rejected(rejection, changes + arrivals);
        }
      }
    }
  }

  /** Uninstalls what a check has left behind because the heap was full. */
  private void retireStrays() throws InterruptedException {
    if (!sinceSweep.wasFull()) {
      return;
    }
    var next = new FullHeap();
    Set<Long> known = new HashSet<>(dismissed);
    for (JarState state : states.values()) {
      if (state instanceof JarState.Installed installed) {
        known.add(installed.bundle());
      } else if (state instanceof JarState.Staged staged) {
        known.add(staged.bundle());
      }
    }
    for (Bundle bundle : runtime.context().getBundles()) {
      if (bundle.getLocation().startsWith(PluginRevision.DROPPED)
          && !known.contains(bundle.getBundleId())) {
        bundles.retire(bundle, hung ? AFTER_INTERRUPT : deadline);
      }
    }
    sinceSweep = next;
  }

  @Nullable Bundle bundle(PluginJar jar) {
    return states.get(jar) instanceof JarState.Installed state
        ? runtime.context().getBundle(state.bundle())
        : null;
  }

  /** Uninstalls what has drained, and forgets the contents that nothing needs. */
  void retireAllBut(List<Long> serving) throws InterruptedException {
    List<PluginJar> wanted = new ArrayList<>(folders.jars());
    for (PluginJar jar : List.copyOf(states.keySet())) {
      JarState state = states.get(jar);
      if (state instanceof JarState.Staged staged && retireIfDrained(staged.bundle())) {
        states.remove(jar);
      } else if (state instanceof JarState.Installed installed) {
        if (!serving.contains(installed.bundle()) && retireIfDrained(installed.bundle())) {
          states.remove(jar);
          changes++;
        } else {
          wanted.add(jar);
        }
      } else if (state instanceof JarState.Rejected && !wanted.contains(jar)) {
        memory.forget(jar);
      }
    }
    for (long bundle : List.copyOf(dismissed)) {
      if (retireIfDrained(bundle)) {
        dismissed.remove(bundle);
        changes++;
      }
    }
    states.keySet().retainAll(wanted);
    copies.keepOnly(wanted);
  }

  private boolean retireIfDrained(long id) throws InterruptedException {
    Bundle bundle = runtime.context().getBundle(id);
    PluginRevision revision = bundle == null ? null : registry.revision(bundle);
    if (revision != null) {
      if (!registry.retire(revision)) {
        return false;
      }
      bundles.retire(revision.bundle(), deadline);
    }
    return true;
  }

  /** Returns whether a check has run out of time, so that a bundle may never stop. */
  boolean hasSeenHang() {
    return hung;
  }

  /** Uninstalls every bundle from the folder, as a container would keep them for its next start. */
  void retireAll(Duration patience) throws InterruptedException {
    for (PluginRevision revision : registry.revisions()) {
      if (revision.isDropped()) {
        bundles.retire(revision.bundle(), patience);
      }
    }
  }

  private Bundle installAndCheck(
      InstallPlan.CheckJar trial,
      SwapTrial.Occasion occasion,
      List<PluginJar> delivered,
      FullHeap heap)
      throws Rejection, InterruptedException {
    PluginJar jar = trial.jar();
    Bundle staged =
        states.get(jar) instanceof JarState.Staged state
            ? runtime.context().getBundle(state.bundle())
            : null;
    if (trial.stamp().isPresent() && staged == null) {
      Optional<Rejection> hang =
          memory.recall(jar, trial.stamp().get(), Rejection.Kind.HANG, memory.records());
      if (hang.isPresent()) {
        throw hang.get();
      }
    }
    Bundle bundle = staged == null ? bundles.install(jar) : staged;
    Map<PluginJar, Bundle> imported = Map.of();
    Duration patience = Duration.ZERO;
    boolean works = false;
    try {
      PluginRevision revision = registry.revision(bundle);
      if (revision == null) {
        throw new Rejection("the container has uninstalled it");
      }
      List<PluginJar> others = new ArrayList<>(plan().importable(delivered));
      others.remove(jar);
      imported = bundles.resolveWith(bundle, others);
      check.run(revision, occasion);
      imported.forEach((other, own) -> states.put(other, new JarState.Staged(own.getBundleId())));
      works = true;
      return bundle;
    } catch (Rejection rejection) {
      boolean hangs = rejection.kind() == Rejection.Kind.HANG;
      if (trial.stamp().isPresent()
          && !heap.wasFull()
          && (hangs || rejection.kind() == Rejection.Kind.AT_WORK)) {
        memory.remember(jar, trial.stamp().get(), rejection);
      }
      if (hangs) {
        hung = true;
      }
      patience = hangs ? AFTER_INTERRUPT : deadline;
      throw rejection;
    } catch (OutOfMemoryError e) {
      patience = deadline;
      throw e;
    } finally {
      if (!works) {
        bundles.retire(bundle, patience);
        for (Bundle other : imported.values()) {
          bundles.retire(other, patience);
        }
      }
    }
  }
}
