package rigbay.core.history;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import rigbay.api.HistoryEntry;
import rigbay.api.HistoryEntry.Outcome;
import rigbay.api.Holder;
import rigbay.core.model.LeasableDevice;
import rigbay.os.SharedFile;

/** Tells the history from its files, and from who holds and waits now. */
public final class HistoryReader {
  /** The leases that stand, and the tickets of those who wait. */
  public record Present(List<Holder> holders, Set<Long> tickets) {}

  /** By the digest of each key, this process's name for the device. */
  private final Map<String, String> names = new HashMap<>();

  private final Supplier<Present> present;
  private final Instant since;
  private final Map<String, Holder> standing = new HashMap<>();
  private final Map<String, HistoryEntry> leases = new HashMap<>();
  private final Map<Long, HistoryEntry> unserved = new HashMap<>();
  private final Set<Long> waitingOrServed = new HashSet<>();

  public HistoryReader(List<LeasableDevice> devices, Supplier<Present> present, Instant since) {
    this.present = present;
    this.since = since;
    for (LeasableDevice device : devices) {
      Beginning.Member.of(device).digests().forEach(key -> names.put(key, device.device().name()));
    }
  }

  /** Returns the entries of all these folders, oldest first. */
  public List<HistoryEntry> read(List<SharedFile.Opener> folders) {
    for (SharedFile.Opener folder : folders) {
      try (SharedFile file = HistoryFile.openToRead(folder)) {
        List<HistoryFile.StoredEntry> entries =
            file == null ? List.of() : HistoryFile.read(file, since);
        // Afterwards, so that no lease in the file has yet to take its locks.
        Present now = present.get();
        now.holders().forEach(holder -> standing.put(holder.id(), holder));
        waitingOrServed.addAll(now.tickets());
        entries.forEach(entry -> add(requireNonNull(file), entry));
        if (file != null) {
          addKeptByLeftovers(file);
        }
      }
    }
    // Release 0.1.0 writes no entry, and nor does a lease that finds the disk full.
    standing.forEach((id, holder) -> leases.computeIfAbsent(id, unused -> running(holder)));
    unserved.keySet().removeAll(waitingOrServed);
    List<HistoryEntry> all = new ArrayList<>(leases.values());
    all.addAll(unserved.values());
    all.removeIf(
        entry ->
            entry.outcome() != Outcome.RUNNING
                && entry.until().orElse(entry.since()).isBefore(since));
    all.sort(Comparator.comparing(HistoryEntry::since).thenComparing(HistoryEntry::id));
    return all;
  }

  /** Such a lease has its job's ending, which may be from before the time that is asked for. */
  private void addKeptByLeftovers(SharedFile file) {
    standing.values().stream()
        .filter(holder -> !leases.containsKey(holder.id()) && holder.since().isBefore(since))
        .map(Holder::since)
        .min(Comparator.naturalOrder())
        .map(oldest -> HistoryFile.read(file, oldest))
        .orElse(List.of())
        .stream()
        .filter(entry -> standing.containsKey(entry.beginning().id()))
        .forEach(entry -> add(file, entry));
  }

  private void add(SharedFile file, HistoryFile.StoredEntry first) {
    // A lease of no device has no other lock than its entry's.
    boolean stands =
        standing.containsKey(first.beginning().id())
            || (first.ending() == null
                && first.beginning().since() != 0
                && first.beginning().devices().isEmpty()
                && HistoryFile.isLocked(file, first));
    HistoryFile.StoredEntry entry =
        stands || first.ending() != null ? first : HistoryFile.again(file, first);
    Beginning beginning = entry.beginning();
    Optional<Ending> ending = Optional.ofNullable(entry.ending());
    if (beginning.since() == 0) {
      // A wait that is closed has ended in a shared lease, whose entry is another's.
      if (ending.filter(end -> end.outcome() == Outcome.CLOSED).isPresent()) {
        waitingOrServed.add(beginning.ticket());
      }
      // A wait that has gone from one server to another has an entry from each.
      unserved.merge(
          beginning.ticket(),
          gaveUp(beginning, ending),
          (one, other) ->
              one.until().orElse(Instant.MIN).isAfter(other.until().orElse(Instant.MIN))
                  ? one
                  : other);
      return;
    }
    waitingOrServed.add(beginning.ticket());
    if (stands || first.beginning().since() != 0) {
      leases.put(beginning.id(), served(beginning, ending, stands));
    }
  }

  private HistoryEntry served(Beginning lease, Optional<Ending> ending, boolean stands) {
    return new HistoryEntry(
        lease.id(),
        lease.label(),
        lease.user(),
        lease.program(),
        lease.devices().stream().map(this::name).toList(),
        Instant.ofEpochMilli(lease.since()),
        stands ? Optional.empty() : ending.map(Ending::until),
        Optional.of(Duration.ofMillis(Math.max(0, lease.since() - lease.asked()))),
        stands ? Outcome.RUNNING : ending.map(Ending::outcome).orElse(Outcome.LOST),
        ending.map(Ending::status).orElse(OptionalInt.empty()));
  }

  private static HistoryEntry gaveUp(Beginning request, Optional<Ending> ending) {
    Instant asked = Instant.ofEpochMilli(request.asked());
    return new HistoryEntry(
        request.id(),
        request.label(),
        request.user(),
        request.program(),
        List.of(),
        asked,
        ending.map(Ending::until),
        ending.map(end -> Duration.between(asked, end.until())),
        Outcome.UNSERVED,
        ending.map(Ending::status).orElse(OptionalInt.empty()));
  }

  private static HistoryEntry running(Holder holder) {
    return new HistoryEntry(
        holder.id(),
        holder.label(),
        holder.caller().user(),
        holder.caller().program(),
        holder.devices(),
        holder.since(),
        Optional.empty(),
        Optional.empty(),
        Outcome.RUNNING,
        OptionalInt.empty());
  }

  private String name(Beginning.Member device) {
    for (String digest : device.digests()) {
      String own = names.get(digest);
      if (own != null) {
        return own;
      }
    }
    return device.name();
  }
}
