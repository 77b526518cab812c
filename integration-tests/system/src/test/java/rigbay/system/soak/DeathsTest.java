package rigbay.system.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rigbay.simulator.Card;
import rigbay.simulator.Machine;
import rigbay.system.Child;

class DeathsTest {
  private Deaths deaths;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    var machine =
        new Machine(folder, Files.createDirectory(folder.resolve("vendors")), new HashMap<>());
    Rig.install(machine);
    deaths = new Deaths(machine, new Ledger(System.out::print));
  }

  @Test
  void aJobForTheMortalCardHoldsBackItsDeathButNotItsReturn() throws Exception {
    assertThat(turnsWhileAJobStarts(Rig.MORTAL_AMD)).as("death").isFalse();
    assertThat(turnsWhileAJobStarts(Rig.MORTAL_AMD)).as("return").isTrue();
  }

  @Test
  void aJobThatMayGetAnotherOfAmdsCardsHoldsBackBoth() throws Exception {
    for (Card asked : new Card[] {Rig.FLAKY, null}) {
      assertThat(turnsWhileAJobStarts(asked)).as("death").isFalse();
      assertThat(turnsWhileAJobStarts(asked)).as("return").isFalse();
    }
  }

  @Test
  void aJobForNvidiasCardHoldsBackNeither() throws Exception {
    assertThat(turnsWhileAJobStarts(Rig.MORTAL_NVIDIA)).as("death").isTrue();
    assertThat(turnsWhileAJobStarts(Rig.MORTAL_NVIDIA)).as("return").isTrue();
  }

  /** Gives AMD's card one turn, and returns whether that was over before the job had started. */
  private boolean turnsWhileAJobStarts(Card asked) throws Exception {
    boolean wasDead = deaths.isDead(Rig.MORTAL_AMD);
    var turn =
        new FutureTask<>(
            () -> {
              deaths.moves().get("a turn for AMD's card").play();
              return null;
            });
    var thread = new Thread(turn);
    boolean meanwhile =
        deaths.withSteadyIndex(
            asked,
            () -> {
              thread.start();
              Child.eventually(
                  "the turn to end or wait",
                  () -> !thread.isAlive() || LockSupport.getBlocker(thread) != null);
              return turn.isDone();
            });
    turn.get();
    assertThat(deaths.isDead(Rig.MORTAL_AMD)).isNotEqualTo(wasDead);
    return meanwhile;
  }
}
