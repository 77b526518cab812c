package rigbay.core.ledger;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import rigbay.api.Caller;
import rigbay.api.HistoryEntry;
import rigbay.api.Holder;
import rigbay.api.RigbayException;
import rigbay.core.history.Ending;
import rigbay.core.history.HistoryFile;
import rigbay.core.model.LeasableDevice;
import rigbay.core.model.LeaseVariable;
import rigbay.internal.identity.DeviceId;
import rigbay.os.HeldLocks;
import rigbay.os.LiveProcess;
import rigbay.os.LockKeeper;
import rigbay.os.Os;
import rigbay.os.SharedFileException;
import rigbay.os.ShortageException;

/** One user's hold on the locks of a lease. They end when the last user closes its hold. */
public final class LeaseLocks implements AutoCloseable {
  /** Whoever holds this monitor sees no shared lease of this JVM begin or end. */
  public static final Object SHARING = HeldLocks.SHARED;

  private final StateFolder folder;
  private final HeldLocks held;
  private final LockTaker taker;
  private volatile @Nullable String sharedAs;

  private boolean stuck;
  private boolean closed;
  private boolean jobRuns;
  private boolean recordIsStale;

  /** {@code keeper} is zero, or that of a launch, whose caller is the job that it has forked. */
  public LeaseLocks(StateFolder folder, Caller caller, String label, long keeper) {
    this.folder = folder;
    this.held =
        new HeldLocks(
            Long.toHexString(ThreadLocalRandom.current().nextLong()), caller, label, keeper);
    this.taker = new LockTaker(folder, held);
  }

  private LeaseLocks(StateFolder folder, HeldLocks held, String sharedAs) {
    this.folder = folder;
    this.held = held;
    this.taker = new LockTaker(folder, held);
    this.sharedAs = sharedAs;
  }

  /** Returns one more hold on the lease that is shared under a name, if there is one. */
  public static @Nullable LeaseLocks shared(StateFolder folder, String name) {
    String key = folder.qualify(name);
    synchronized (SHARING) {
      HeldLocks held = HeldLocks.SHARED.get(key);
      if (held == null) {
        return null;
      }
      var joined = new LeaseLocks(folder, held, key);
      synchronized (held) {
        held.users++;
      }
      return joined;
    }
  }

  /** Lets every Rigbay of this JVM that has the same state folder join this lease. */
  public void shareAs(String name) {
    String key = folder.qualify(name);
    synchronized (SHARING) {
      sharedAs = key;
      HeldLocks.SHARED.put(key, held);
    }
  }

  /** Frees the name for a new lease. Those who have joined this one keep it. */
  public void stopSharing() {
    if (sharedAs != null) {
      synchronized (SHARING) {
        HeldLocks.SHARED.remove(sharedAs, held);
      }
    }
  }

  public String id() {
    return held.id;
  }

  /** Returns what adds devices to it. If one cannot be added, close this hold. */
  LockTaker taker() {
    return taker;
  }

  /** Returns the keys of all its devices together. */
  public DeviceId keys() {
    synchronized (held) {
      return new DeviceId(held.locks.stream().map(HeldLocks.Lock::key).toList());
    }
  }

  /** Puts the lease into the history, once it has all its devices. */
  void record(Applicant applicant, List<LeasableDevice> devices) {
    HistoryFile.OpenEntry claim =
        applicant.record(folder, held.id, held.since.toEpochMilli(), devices);
    synchronized (held) {
      held.history = claim == null ? null : claim.file();
      held.entry = claim == null ? 0 : claim.number();
    }
  }

  /** Returns the processes of its jobs. */
  public List<LiveProcess> jobs() {
    synchronized (held) {
      JobTrace trace = trace();
      return trace == null ? List.of() : trace.processes();
    }
  }

  /** Has the history say that its time ran out. */
  public void markTimedOut() {
    synchronized (held) {
      held.timedOut = true;
    }
  }

  /** Says where the lease was taken, for its jobs. */
  public LeaseVariable.Origin origin() {
    List<String> folders = folder.identities();
    long pid = holder().caller().pid();
    return new LeaseVariable.Origin(
        Os.CURRENT.boot(), folders.isEmpty() ? "" : folders.get(0), pid, LiveProcess.birthOf(pid));
  }

  /** Describes the lease as others read it. */
  public Holder holder() {
    synchronized (held) {
      List<String> devices =
          held.locks.stream().map(HeldLocks.Lock::device).distinct().sorted().toList();
      Instant since = Instant.ofEpochMilli(held.since.toEpochMilli());
      return new Holder(
          held.caller, since, devices, held.stuckUsers > 0, held.id, held.label, false);
    }
  }

  /** Tells everybody whether a driver is keeping these devices. */
  public void markStuck(boolean now) {
    synchronized (held) {
      if (stuck != now) {
        stuck = now;
        held.stuckUsers += now ? 1 : -1;
        describe();
      }
    }
  }

  /**
   * Makes the lease last for as long as any job that has its variable.
   *
   * @param daemons programs that keep no lease
   * @throws IOException if no process could be started to keep the locks; the trace is left anyway
   */
  public void followJobs(List<String> daemons) throws IOException {
    synchronized (held) {
      if (held.locks.isEmpty() || Os.CURRENT.process(ProcessHandle.current().pid()).isEmpty()) {
        return;
      }
      JobTrace trace = trace();
      if (trace == null) {
        trace = JobTrace.begin(held.id, held.caller.pid(), held.keeper, daemons);
        held.trace = trace.fields();
        describe();
      }
      if (held.keeper == 0 && held.hostKeeper == null && !held.leftToOthers) {
        held.hostKeeper = Os.CURRENT.keepLocks(trace.mark(), daemons, descriptors());
      }
    }
  }

  /**
   * Returns the descriptors for a keeper, and names the holder: that keeper, or the job of a
   * launch.
   */
  public List<Integer> keepWith(long pid) {
    synchronized (held) {
      if (held.keeper == 0) {
        requireSharedDescriptors();
      }
      List<Integer> descriptors = descriptors();
      if (held.keeper == 0 || pid != held.caller.pid()) {
        held.caller = new Caller(pid, held.caller.user(), held.caller.program());
        retrace(LiveProcess.birthOf(pid));
      }
      held.leftToOthers = true;
      return descriptors;
    }
  }

  /** Returns whether the devices stay leased after this hold: for a keeper, a job or a sharer. */
  public boolean isLeftToOthers() {
    synchronized (held) {
      return held.leftToOthers || held.users > (closed ? 0 : 1);
    }
  }

  /** Ends this hold, even if the heap is full. A second call does nothing. */
  @Override
  public void close() {
    try {
      closeInOrder();
    } catch (OutOfMemoryError e) {
      // As if this process had died: a keeper holds the locks for as long as a job runs.
      closeFiles();
    }
  }

  /** Like {@link #close}, for a caller that comes back if this finds the heap full. */
  public void closeInOrder() {
    synchronized (sharedAs == null ? held : SHARING) {
      synchronized (held) {
        held.users -= closed ? 0 : 1;
        closed = true;
        if (held.users > 0) {
          return;
        }
        try {
          stopSharing();
          release();
        } catch (RuntimeException e) {
          closeFiles();
          throw e;
        }
        closeFiles();
      }
    }
  }

  private void release() {
    // Once it has the locks, a launch's keeper says how its job ends.
    if (held.history != null && (held.keeper == 0 || !held.leftToOthers)) {
      new HistoryFile.OpenEntry(held.history, held.entry)
          .end(
              Ending.now(
                  held.timedOut ? HistoryEntry.Outcome.TIMED_OUT : HistoryEntry.Outcome.CLOSED));
    }
    JobTrace trace = trace();
    try {
      if (trace != null && !held.leftToOthers) {
        jobRuns = held.keeper == 0 && mayRun(trace);
        held.leftToOthers = jobRuns;
        held.trace = jobRuns ? held.trace : null;
        recordIsStale = true;
      }
      if (recordIsStale) {
        retrace(0);
      }
    } catch (SharedFileException | ShortageException e) {
      // The record stays as it was, so the next holder looks for the job.
    }
    if (held.hostKeeper != null && !jobRuns) {
      held.hostKeeper.kill();
      held.hostKeeper = null;
    }
    if (!held.leftToOthers) {
      for (HeldLocks.Lock lock : held.locks) {
        file(lock).release(lock.level());
      }
      for (HeldLocks.Lock lock : held.wholes) {
        file(lock).release(lock.level());
      }
      if (held.folder != null) {
        FolderLock.release(held.folder);
      }
    }
  }

  private void closeFiles() {
    LockKeeper keeper;
    synchronized (held) {
      held.closeFiles();
      keeper = held.hostKeeper;
      held.hostKeeper = null;
    }
    if (keeper != null) {
      keeper.leave();
    }
  }

  private static void requireSharedDescriptors() {
    try {
      Os.CURRENT.requireLinux("sharing a lease with another process");
    } catch (RigbayException e) {
      throw new UnsupportedOperationException(e.getMessage(), e);
    }
  }

  private static boolean mayRun(JobTrace jobs) {
    try {
      return jobs.survivor().isPresent();
    } catch (ShortageException cannotTell) {
      return true;
    }
  }

  private LockFile file(HeldLocks.Lock lock) {
    return new LockFile(lock.file(), folder.survivors());
  }

  private List<Integer> descriptors() {
    List<Integer> descriptors = new ArrayList<>();
    if (held.history != null && held.keeper != 0) {
      descriptors.add(new HistoryFile.OpenEntry(held.history, held.entry).descriptor());
    }
    held.locks.forEach(lock -> descriptors.add(file(lock).descriptor(lock.level())));
    held.wholes.forEach(lock -> descriptors.add(file(lock).descriptor(lock.level())));
    if (held.folder != null) {
      descriptors.add(held.folder.descriptorAt(0));
    }
    return descriptors;
  }

  private @Nullable JobTrace trace() {
    if (held.trace == null) {
      return null;
    }
    Map<String, String> fields = new HashMap<>(held.trace);
    fields.put("lease", held.id);
    fields.put("pid", Long.toString(held.caller.pid()));
    return JobTrace.of(new StateRecord(fields));
  }

  private void retrace(long born) {
    JobTrace trace = trace();
    if (trace != null) {
      held.trace = trace.heldBy(held.caller.pid(), born).fields();
    }
    describe();
  }

  private void describe() {
    for (HeldLocks.Lock lock : held.locks) {
      file(lock).describe(lock.level(), held.trace != null, LockTaker.record(held, lock.device()));
    }
  }
}
