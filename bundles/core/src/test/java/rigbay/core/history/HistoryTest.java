package rigbay.core.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rigbay.api.Caller;
import rigbay.api.HistoryEntry;
import rigbay.api.HistoryEntry.Outcome;
import rigbay.api.Holder;
import rigbay.core.model.Inventories;
import rigbay.core.model.LeasableDevice;
import rigbay.os.Os;
import rigbay.os.SharedFile;

class HistoryTest {
  private static final LeasableDevice CARD = Inventories.gpu("gpu0", "8G");

  @TempDir Path state;
  private final List<Holder> holders = new ArrayList<>();
  private final Set<Long> tickets = new HashSet<>();

  private SharedFile.Opener folder() {
    return Os.CURRENT.sharedFolder(state, true);
  }

  private static Beginning lease(long number) {
    return new Beginning(
        "id" + number,
        0,
        number,
        number,
        "ann",
        "husk",
        "shot",
        List.of(Beginning.Member.of(CARD)));
  }

  private void add(Beginning beginning, Outcome outcome) {
    HistoryFile.OpenEntry claim = HistoryFile.add(folder(), beginning, 0);
    if (outcome != null) {
      claim.end(Ending.now(outcome));
    }
    claim.file().close();
  }

  private List<HistoryEntry> read(Instant since, LeasableDevice... devices) {
    return new HistoryReader(
            List.of(devices), () -> new HistoryReader.Present(holders, tickets), since)
        .read(List.of(folder()));
  }

  private List<HistoryEntry> read() {
    return read(Instant.EPOCH);
  }

  @Test
  void aFullHistoryDropsItsOldestAndGrowsNoMore() {
    LongStream.rangeClosed(1, HistoryFile.ENTRIES + 10)
        .forEach(number -> add(lease(number), Outcome.CLOSED));
    assertThat(read())
        .hasSize(HistoryFile.ENTRIES)
        .first()
        .extracting(HistoryEntry::id)
        .isEqualTo("id11");
    assertThat(state.resolve("history")).hasSize((HistoryFile.ENTRIES + 1) * 1024L);
  }

  @Test
  void aLongLeaseKeepsItsEntryWhileAllOthersAreReplaced() {
    HistoryFile.OpenEntry first = HistoryFile.add(folder(), lease(1), 0);
    LongStream.rangeClosed(2, HistoryFile.ENTRIES + 10)
        .forEach(number -> add(lease(number), Outcome.CLOSED));
    first.end(Ending.now(Outcome.TIMED_OUT));
    first.file().close();
    assertThat(read().get(0))
        .extracting(HistoryEntry::id, HistoryEntry::outcome)
        .containsExactly("id1", Outcome.TIMED_OUT);
  }

  @Test
  void writersSideBySideLoseNoEntry() {
    LongStream.rangeClosed(1, 2000)
        .parallel()
        .forEach(number -> add(lease(number), Outcome.CLOSED));
    assertThat(read()).hasSize(2000);
  }

  @Test
  void aLeaseWithNoEndingIsLostUnlessItStands() {
    add(lease(1), null);
    add(lease(2), null);
    holders.add(
        new Holder(
            new Caller(7, "ann", "husk"), Instant.EPOCH, List.of("gpu0"), false, "id2", "", false));
    assertThat(read())
        .extracting(HistoryEntry::outcome)
        .containsExactly(Outcome.LOST, Outcome.RUNNING);
  }

  @Test
  void aWaitThatWentFromOneServerToAnotherCountsOnceAndOnlyWhenItIsOver() {
    var wait = new Beginning("7", 7, 1, 0, "ann", "husk", "", List.of());
    add(wait, Outcome.UNSERVED);
    add(wait, null);
    tickets.add(7L);
    assertThat(read()).isEmpty();
    tickets.clear();
    assertThat(read()).extracting(HistoryEntry::outcome).containsExactly(Outcome.UNSERVED);
    add(new Beginning("a", 7, 1, 2501, "ann", "husk", "", List.of()), Outcome.CLOSED);
    assertThat(read())
        .extracting(HistoryEntry::waited)
        .containsExactly(Optional.of(Duration.ofMillis(2500)));
  }

  @Test
  void aDeviceHasTheReadersNameForIt() {
    add(lease(1), Outcome.CLOSED);
    assertThat(read(Instant.EPOCH, CARD.with(CARD.device().withName("gpu3"))).get(0).devices())
        .containsExactly("gpu3");
  }

  @Test
  void aLeaseCountsByItsEndAndNotItsStart() {
    add(lease(1), Outcome.CLOSED);
    assertThat(read(Instant.now().minusSeconds(600))).hasSize(1);
    assertThat(read(Instant.now().plusSeconds(600))).isEmpty();
  }

  @Test
  void aLeaseThatLeftoversKeepHasItsJobsStatusHoweverLongAgoThatEnded() {
    HistoryFile.OpenEntry claim = HistoryFile.add(folder(), lease(1), 0);
    claim.end(new Ending(Outcome.SIGNALLED, OptionalInt.of(139), Instant.ofEpochMilli(5)));
    claim.file().close();
    var leftover = new Caller(7, "ann", "sleep");
    holders.add(
        new Holder(leftover, Instant.ofEpochMilli(1), List.of("gpu0"), false, "id1", "", true));
    assertThat(read(Instant.now()))
        .singleElement()
        .extracting(HistoryEntry::program, HistoryEntry::outcome, HistoryEntry::status)
        .containsExactly("husk", Outcome.RUNNING, OptionalInt.of(139));
  }

  @Test
  void longTextAndManyDevicesAreCutToFit() {
    String label = "ショット\t\n".repeat(33);
    add(
        new Beginning(
            "a",
            0,
            1,
            1,
            "u".repeat(999),
            "p".repeat(999),
            label,
            Collections.nCopies(500, Beginning.Member.of(CARD))),
        Outcome.CLOSED);
    assertThat(read().get(0).label()).isEqualTo("ショット??".repeat(33));
    assertThat(read().get(0).devices()).isNotEmpty().containsOnly("gpu0");
  }

  @Test
  void damageAnywhereCostsAtMostItsOwnEntryAndInventsNone() throws IOException {
    LongStream.rangeClosed(1, 3).forEach(number -> add(lease(number), Outcome.CLOSED));
    byte[] whole = Files.readAllBytes(state.resolve("history"));
    var random = new Random(17);
    for (int round = 0; round < 300; round++) {
      byte[] damaged = whole.clone();
      int from = 1024 * random.nextInt(4) + random.nextInt(160);
      // Zeros are what a write that was cut short leaves.
      Arrays.fill(
          damaged,
          from,
          from + 1 + random.nextInt(800),
          (byte) (random.nextBoolean() ? 0 : 'a' + random.nextInt(128)));
      Files.write(state.resolve("history"), damaged);
      add(lease(4), Outcome.CLOSED);
      assertThat(read())
          .hasSizeBetween(3, 4)
          .allMatch(entry -> entry.label().equals("shot"))
          .extracting(HistoryEntry::id)
          .contains("id4")
          .isSubsetOf("id1", "id2", "id3", "id4");
    }
  }

  @Test
  void aFileOfANewerFormatIsLeftAsItIsAndFailsNoLease() throws IOException {
    Files.writeString(state.resolve("history"), "format=2\n");
    assertThat(HistoryFile.add(folder(), lease(1), 0)).isNull();
    assertThat(state.resolve("history")).hasContent("format=2\n");
    assertThatThrownBy(this::read).hasMessageContaining("newer Rigbay");
  }
}
