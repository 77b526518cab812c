package rigbay.core.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rigbay.api.Caller;
import rigbay.api.Usage;
import rigbay.core.ledger.Applicant;
import rigbay.core.ledger.LeaseRecord;
import rigbay.core.ledger.LedgerPass;
import rigbay.core.ledger.LockReader;
import rigbay.core.ledger.QueueFile;
import rigbay.core.ledger.StateFolder;
import rigbay.core.model.Inventories;
import rigbay.core.model.Inventory;
import rigbay.core.model.LeasableDevice;
import rigbay.internal.identity.DeviceId;
import rigbay.spi.Reading;

class UsageJudgeTest {
  private static final LeasableDevice CARD = Inventories.gpu("x", "8G");
  private static final DeviceId KEY = CARD.id();
  private static final long OWN_PID = ProcessHandle.current().pid();

  @TempDir Path state;

  private Optional<Usage> judge(Reading reading, LeaseRecord... then) {
    var sample = new Sample(Instant.now(), Map.of(KEY, reading), List.of(then), List.of(), false);
    return new UsageJudge(sample, folder()).of(CARD);
  }

  private StateFolder folder() {
    return StateFolder.at(Optional.of(state.toString()));
  }

  /** Returns the record of a lease that a host has had, and has closed. */
  private LeaseRecord formerLease(long host) {
    Inventory offer = Inventories.of(CARD);
    var applicant = new Applicant(new Caller(host, "ann", "java"), "", null, 0, false);
    try (var locks = new LockReader(folder());
        var queue = new QueueFile(folder());
        var lease =
            new LedgerPass(folder(), locks, queue, offer).lock(List.of(CARD), offer, applicant)) {
      assertThat(lease).isNotNull();
      return locks.leases(new ArrayList<>()).get(0);
    }
  }

  private static Reading with(long pid, OptionalLong memory) {
    return Reading.UNKNOWN.withProcesses(Map.of(pid, memory));
  }

  @Test
  void unknownStaysUnknown() {
    assertThat(judge(Reading.UNKNOWN)).isEmpty();
    assertThat(judge(Reading.UNKNOWN.withTemperature(40)).orElseThrow())
        .extracting(Usage::memory, Usage::processes)
        .containsExactly(OptionalLong.empty(), Optional.empty());
  }

  @Test
  void aProcessAtWorkIsNamedAndOneWithALittleMemoryIsNot() {
    assertThat(judge(with(OWN_PID, OptionalLong.of(1 << 30))).orElseThrow().warnings())
        .containsExactly("x is in use with no lease, by java (pid " + OWN_PID + ")");
    assertThat(judge(with(OWN_PID, OptionalLong.of(4 << 20))).orElseThrow().unleased()).isFalse();
  }

  @Test
  void loadOrMemoryAloneShowsUseWhereNoProcessIsSeen() {
    assertThat(judge(Reading.UNKNOWN.withUtilization(90)).orElseThrow().unleased()).isTrue();
    assertThat(judge(Reading.UNKNOWN.withMemory(4_000_000_000L)).orElseThrow().unleased()).isTrue();
    assertThat(
            judge(Reading.UNKNOWN.withUtilization(3).withMemory(300_000_000))
                .orElseThrow()
                .unleased())
        .isFalse();
  }

  @Test
  void theFiguresOfAJobThatHasEndedSinceAccuseNobody() throws Exception {
    Process job = new ProcessBuilder("true").start();
    job.waitFor();
    Usage usage =
        judge(with(job.pid(), OptionalLong.of(1 << 30)).withUtilization(99), formerLease(job.pid()))
            .orElseThrow();
    assertThat(usage.warnings()).isEmpty();
    assertThat(usage.processes()).contains(List.of());
  }

  @Test
  void norDoTheyAccuseAHostThatHasClosedItsLeaseSince() {
    Reading reading = with(OWN_PID, OptionalLong.of(1 << 30)).withUtilization(99);
    Usage usage = judge(reading, formerLease(OWN_PID)).orElseThrow();
    assertThat(usage.warnings()).isEmpty();
    assertThat(usage.unleased()).isFalse();
    assertThat(judge(reading, formerLease(Integer.MAX_VALUE)).orElseThrow().warnings()).hasSize(1);
  }
}
