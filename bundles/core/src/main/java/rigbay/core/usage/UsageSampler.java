package rigbay.core.usage;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rigbay.api.Device;
import rigbay.core.ledger.LeaseRecord;
import rigbay.core.ledger.LockReader;
import rigbay.core.ledger.StateFolder;
import rigbay.core.model.LeasableDevice;
import rigbay.core.plugin.Deadlines;
import rigbay.core.plugin.PluginLookup;
import rigbay.core.plugin.PluginService;
import rigbay.core.plugin.TimedCall;
import rigbay.core.probe.ChildProbes;
import rigbay.core.probe.SourceProbes;
import rigbay.internal.identity.DeviceId;
import rigbay.os.Os;
import rigbay.spi.Reading;
import rigbay.spi.UsageSource;

/** Asks the sources of usage, side by side, when somebody wants figures and the last are old. */
public final class UsageSampler {
  /** An older sample is renewed in the background. */
  private static final Duration FRESH = Duration.ofSeconds(5);

  /** Nobody is given one that is older. */
  private static final Duration USABLE = Duration.ofSeconds(10);

  private final Supplier<PluginLookup> plugins;
  private final Supplier<Deadlines> deadlines;
  private final ChildProbes probes;
  private final StateFolder folder;
  private final Executor workers;

  private @Nullable Sample last;
  private @Nullable FutureTask<Sample> running;
  private long changes;

  public UsageSampler(
      Supplier<PluginLookup> plugins,
      Supplier<Deadlines> deadlines,
      ChildProbes probes,
      StateFolder folder,
      Executor workers) {
    this.plugins = plugins;
    this.deadlines = deadlines;
    this.probes = probes;
    this.folder = folder;
    this.workers = workers;
  }

  /** Takes note that the plugins have changed. */
  public synchronized void forget() {
    changes++;
    last = null;
    running = null;
  }

  /** Returns the last sample, if it is recent. */
  public synchronized Optional<Sample> recent() {
    return Optional.ofNullable(last).filter(sample -> sample.isYoungerThan(USABLE));
  }

  public synchronized boolean isFresh() {
    return last != null && last.isYoungerThan(FRESH);
  }

  /**
   * Returns a recent sample of these devices, and waits for one if need be.
   *
   * @param secondHand whether the answers that another process has just got will do
   */
  public Sample sample(List<LeasableDevice> devices, boolean secondHand)
      throws InterruptedException {
    Predicate<Sample> fits =
        sample -> sample.covers(devices) && (secondHand || !sample.secondHand());
    while (true) {
      FutureTask<Sample> next;
      synchronized (this) {
        Optional<Sample> known = recent().filter(fits);
        if (known.isPresent() && isFresh()) {
          return known.get();
        }
        next = running == null || running.isDone() ? start(devices, secondHand) : running;
        if (known.isPresent()) {
          return known.get();
        }
      }
      try {
        Sample sample = next.get();
        if (fits.test(sample)) {
          return sample;
        }
      } catch (ExecutionException e) {
        return new Sample(
            Instant.now(),
            Map.of(),
            List.of(),
            List.of("cannot read the devices' usage: " + e.getCause()),
            false);
      }
    }
  }

  private FutureTask<Sample> start(List<LeasableDevice> devices, boolean secondHand) {
    long change = changes;
    var task = new FutureTask<>(() -> keep(change, take(devices, secondHand)));
    workers.execute(task);
    running = task;
    return task;
  }

  private synchronized Sample keep(long change, Sample sample) {
    last = change == changes ? sample : last;
    return sample;
  }

  private Sample take(List<LeasableDevice> leasables, boolean secondHand) {
    Map<DeviceId, Device> devices = new LinkedHashMap<>();
    leasables.forEach(each -> devices.putIfAbsent(Sample.key(each), each.device()));
    List<Device> asked = List.copyOf(devices.values());
    Duration deadline = deadlines.get().usage();
    Instant now = Instant.now();
    SourceProbes own =
        probes
            .under(Os.CURRENT.environment(), deadline, plugins.get().registry().active().drivers())
            .since(secondHand ? now.minus(FRESH) : now);
    List<LeaseRecord> leases = new ArrayList<>(leases());
    List<TimedCall<Map<Device, Reading>>> calls = new ArrayList<>();
    for (PluginService<UsageSource> source : plugins.get().of(UsageSource.class)) {
      // Beyond its probe's, so that a probe which hangs is ended, and remembered.
      calls.add(
          source.start(
              "read usage",
              deadline.plusSeconds(1),
              service -> Map.copyOf(service.read(asked, own))));
    }
    Map<DeviceId, Reading> readings = new HashMap<>();
    devices.keySet().forEach(key -> readings.put(key, Reading.UNKNOWN));
    List<String> problems = new ArrayList<>();
    for (TimedCall<Map<Device, Reading>> call : calls) {
      Map<Device, Reading> answer = call.await().orReport(problems).orElse(Map.of());
      devices.forEach(
          (key, device) ->
              readings.merge(key, answer.getOrDefault(device, Reading.UNKNOWN), Reading::or));
    }
    leases.addAll(leases());
    return new Sample(
        Instant.now(), readings, leases, problems, secondHand && own.oldest(now).isBefore(now));
  }

  private List<LeaseRecord> leases() {
    try (var locks = new LockReader(folder)) {
      return locks.leases(new ArrayList<>());
    }
  }
}
