package rigbay.core.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import rigbay.api.Caller;
import rigbay.api.HistoryEntry;
import rigbay.core.history.Beginning;
import rigbay.core.history.Ending;
import rigbay.core.history.HistoryFile;
import rigbay.core.model.LeasableDevice;

/**
 * Who is about to hold a lease, as the ledger records it.
 *
 * @param seat its place in the queue, if it has had to wait
 * @param entry the number of that wait in the history, or zero
 * @param remembered false for a lease that Rigbay takes for itself, which the history leaves out
 */
public record Applicant(
    Caller caller, String label, QueueFile.@Nullable Seat seat, long entry, boolean remembered) {
  /** Puts its wait into the history, and returns the entry's number, or zero. */
  public long recordWait(StateFolder folder) {
    HistoryFile.OpenEntry claim =
        record(folder, Long.toHexString(requireNonNull(seat).ticket()), 0, List.of());
    if (claim == null) {
      return 0;
    }
    claim.file().close();
    return claim.number();
  }

  /** Says in the history that its wait is over, and was in vain. */
  public void recordUnserved(StateFolder folder, OptionalInt status) {
    HistoryFile.end(
        folder.main().opener(),
        entry,
        new Ending(HistoryEntry.Outcome.UNSERVED, status, Instant.now()));
  }

  /** Takes its wait out of the history. */
  public void forgetWait(StateFolder folder) {
    HistoryFile.end(folder.main().opener(), entry, Ending.now(HistoryEntry.Outcome.CLOSED));
  }

  HistoryFile.@Nullable OpenEntry record(
      StateFolder folder, String id, long since, List<LeasableDevice> devices) {
    if (!remembered) {
      return null;
    }
    var beginning =
        new Beginning(
            id,
            seat == null ? 0 : seat.ticket(),
            seat == null ? since : seat.since().toEpochMilli(),
            since,
            caller.user(),
            caller.program(),
            label,
            devices.stream().map(Beginning.Member::of).toList());
    return HistoryFile.add(folder.main().opener(), beginning, entry);
  }
}
