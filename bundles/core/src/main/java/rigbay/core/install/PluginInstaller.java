package rigbay.core.install;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Version;
import rigbay.api.Event;
import rigbay.api.PluginId;
import rigbay.api.PluginStatus;
import rigbay.api.RigbayException;
import rigbay.core.context.Fallbacks;
import rigbay.core.plugin.InstallResult;
import rigbay.core.plugin.Log;
import rigbay.core.plugin.PluginRegistry;
import rigbay.core.plugin.PluginRevision;
import rigbay.core.plugin.Readiness;
import rigbay.os.FullHeap;

/** Swaps plugins, one swap at a time. Only a request whose context has failed waits here. */
public final class PluginInstaller {
  private interface Edit<R> {
    R apply() throws InterruptedException;
  }

  private static final Duration STOP = Duration.ofSeconds(1);

  private final ReentrantLock lock = new ReentrantLock(true);
  private final PluginRegistry registry;
  private final Readiness readiness;
  private final Log log;
  private final Duration deadline;
  private final PluginFolders folders;
  private final InstallSteps steps;
  private final ContainerPlugins shipped;
  private final FolderEdits edits;
  private final EarlierVersions earlier;

  /** Counts the versions in a row that were spared, because the heap was full. */
  private final FullHeap healing = new FullHeap();

  private InstallResult result = new InstallResult(Map.of(), List.of());
  private boolean cleared;
  private volatile boolean begun;
  private volatile boolean closed;

  public PluginInstaller(PluginCheck check, Readiness readiness, List<Path> paths, Path cache) {
    var copies = new JarCopies(requireNonNull(check.runtime().context().getDataFile("jars")));
    this.registry = check.plugins().registry();
    this.readiness = readiness;
    this.log = check.runtime().log();
    this.deadline = check.deadlines().plugin();
    this.folders = new PluginFolders(paths, copies);
    this.steps =
        new InstallSteps(
            folders, copies, check, new FailureMemory(cache.resolve("failed-plugins"), deadline));
    this.shipped = new ContainerPlugins(check, steps);
    this.edits = new FolderEdits(registry, log, folders.last(), copies, steps, shipped);
    this.earlier = new EarlierVersions(check, folders, steps);
  }

  /** Acts on whatever has changed. */
  public void look() throws InterruptedException {
    lock.lockInterruptibly();
    try {
      switchOver();
      retireDrained();
    } finally {
      lock.unlock();
    }
  }

  public void awaitFirstLook() {
    try {
      if (!begun) {
        look();
      }
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  public List<PluginId> install(List<Path> jars) {
    return edit(() -> edits.install(jars));
  }

  public PluginId remove(String name) {
    return edit(() -> edits.remove(name));
  }

  public PluginId remove(PluginId version) {
    return edit(() -> edits.remove(version));
  }

  public PluginId rollback(String name) {
    return edit(() -> edits.rollback(name));
  }

  /** The next look takes out again whatever was brought up and is not needed. */
  public Fallbacks pauseSwaps() throws InterruptedException {
    var heap = new FullHeap();
    var fallbacks =
        new Fallbacks() {
          @Override
          public List<Version> before(PluginRevision revision) {
            return earlier.before(revision);
          }

          @Override
          public @Nullable PluginRevision bringUp(PluginRevision revision, Version version)
              throws InterruptedException {
            return closed ? null : earlier.bringUp(revision, version);
          }

          @Override
          public void reject(PluginRevision revision, String reason, boolean ownFault)
              throws InterruptedException {
            if (heap.wasFull() && healing.excuses()) {
              return;
            }
            healing.begin();
            var failure =
                new Rejection(
                    ownFault ? Rejection.Kind.AT_WORK : Rejection.Kind.CIRCUMSTANTIAL, reason);
            if (revision.isDropped()) {
              steps.reject(revision.bundle(), failure);
            } else {
              shipped.reject(revision, failure);
            }
            switchToBest(SwapTrial.Occasion.ROUTINE);
          }

          @Override
          public void close() {
            lock.unlock();
          }
        };
    lock.lockInterruptibly();
    return fallbacks;
  }

  public void close() throws InterruptedException {
    closed = true;
    boolean locked = lock.tryLock(STOP.toMillis(), TimeUnit.MILLISECONDS);
    try {
      // A check that is under way, or that was given up on, may hang for ever.
      Duration patience = locked && !steps.hasSeenHang() ? deadline : STOP;
      steps.retireAll(patience);
      if (locked) {
        shipped.restore(patience);
      }
    } finally {
      if (locked) {
        lock.unlock();
      }
    }
  }

  private <R> R edit(Edit<R> edit) {
    try {
      lock.lockInterruptibly();
      try {
        switchOver();
        R changed = edit.apply();
        look();
        return changed;
      } finally {
        lock.unlock();
      }
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  /** Reads the folder, checks what is new, and switches to the highest working versions. */
  private void switchOver() throws InterruptedException {
    if (closed) {
      throw new IllegalStateException("Rigbay has stopped");
    }
    if (!cleared) {
      // A container that was killed still has those of its last run.
      steps.retireAll(deadline);
      cleared = true;
    }
    if (!begun) {
      readiness.awaitInstalled(deadline);
    }
    // A host that starts with empty folders takes its first look only when a jar comes.
    boolean started = readiness.folderRead().getCount() == 0;
    steps.scan();
    switchToBest(started ? SwapTrial.Occasion.ARRIVED : SwapTrial.Occasion.ROUTINE);
    begun = true;
    readiness.folderRead().countDown();
  }

  private void switchToBest(SwapTrial.Occasion occasion) throws InterruptedException {
    Map<Bundle, Path> serving;
    long circumstances;
    do {
      // A bundle of the container's may need what a jar brings.
      circumstances = steps.circumstances();
      shipped.checkNewcomers(occasion);
      serving = steps.prepare(occasion);
    } while (circumstances != steps.circumstances());
    shipped.prepare(serving.keySet());
    List<PluginStatus> rejected = steps.plan().rejected();
    rejected.addAll(shipped.rejected());
    for (Path path : folders.unlisted()) {
      var unlisted = new Rejection("it is no folder that this user may list; see RIGBAY_PLUGINS");
      rejected.add(unlisted.of(new PluginId(path.toString(), ""), null));
    }
    if (!serving.equals(result.serving()) || !rejected.equals(result.rejected())) {
      switchTo(new InstallResult(serving, rejected));
    }
  }

  private void switchTo(InstallResult next) {
    List<PluginRevision> before = new ArrayList<>(registry.active().revisions());
    registry.switchTo(next);
    for (PluginStatus status : next.rejected()) {
      if (!result.rejected().contains(status)) {
        log.warn(new Event.OfPlugin(Instant.now(), Event.Change.ADDED, status).describe());
      }
    }
    // What a start finds in the folder is no news.
    for (PluginRevision revision : registry.active().revisions()) {
      if (readiness.folderRead().getCount() == 0
          && revision.isPlugin()
          && !before.contains(revision)) {
        log.info(revision.id() + " is active");
      }
    }
    result = next;
  }

  private void retireDrained() throws InterruptedException {
    steps.retireAllBut(result.serving().keySet().stream().map(Bundle::getBundleId).toList());
    shipped.park();
  }

  private static RigbayException interrupted() {
    Thread.currentThread().interrupt();
    return new RigbayException("interrupted while checking plugins");
  }
}
