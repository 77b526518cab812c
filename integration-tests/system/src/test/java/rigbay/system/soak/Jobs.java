package rigbay.system.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rigbay.simulator.Card;
import rigbay.system.Child;
import rigbay.system.Sandbox;
import rigbay.system.swap.Scenario;

/** Runs jobs from other processes, and kills some of those. Only one thread may play these. */
final class Jobs {
  /**
   * The stand-ins say where they land, which must be one card, and the job takes that card's
   * witness. The detached child keeps the witness for a moment after the job has gone, so the lease
   * must last as long. Half of the jobs close the descriptors that they inherit.
   */
  private static final String SCRIPT =
      """
      witnesses=$1 go=$2 closes=$3; shift 3
      if $closes; then
        for open in /proc/$$/fd/???; do [ ! -e $open ] || eval "exec ${open##*/}>&-"; done
      fi
      cards=
      for renderer; do
        found=$("$renderer") || { status=$?; [ $status = 1 ] || exit $status; }
        cards+=" $found"
      done
      card=$(printf '%s\\n' $cards | sort -u | xargs)
      case $card in '') exit 98 ;; *' '*) echo "landed on several cards: $card"; exit 99 ;; esac
      exec 9>> "$witnesses/$card"
      flock -n 9 || { echo "leased twice: $card"; exit 99; }
      mkfifo "$go.up"
      setsid sh -c 'echo > "$1.up"; until [ -e "$1" ]; do sleep 0.05; done; sleep 0.3; echo gone' - "$go" &
      read -r _ < "$go.up"
      echo "holding $$ $card."
      until [ -e "$go" ]; do sleep 0.05; done
      echo done
      exit 7
      """;

  private static final Pattern HOLDING = Pattern.compile("holding (\\d+) (\\S+)\\.");
  private static final int KILL = 9;
  private static final int TERM = 15;

  /** With the status that the caller then sees, and whether the job gets to its end. */
  private enum Victim {
    NONE("run to its end", 7, true),
    RELAY("SIGKILL to rigbay", 128 + KILL, true),
    KEEPER("SIGKILL to the keeper", 7, true),
    BOTH("SIGKILL to rigbay and the keeper", 128 + KILL, true),
    GROUP("SIGKILL to the group", 128 + KILL, false),
    JOB("SIGKILL to the job", 128 + KILL, false),
    EVERYBODY("SIGTERM to rigbay, the keeper and the job", 128 + TERM, false),
    HOST("SIGKILL to a host", 128 + KILL, true),
    HOST_AND_KEEPER("SIGKILL to a host and its keeper", 128 + KILL, true);

    private final String move;
    private final int status;
    private final boolean jobEnds;

    Victim(String move, int status, boolean jobEnds) {
      this.move = move;
      this.status = status;
      this.jobEnds = jobEnds;
    }
  }

  private final List<String> renderers;
  private final Witness witness;
  private final Excuses excuses;
  private final Ledger ledger;
  private final Random random;
  private final Path folder = Files.createTempDirectory(Path.of("").toAbsolutePath(), "jobs");
  private final Path output = folder.resolve("output");
  private final Path go = folder.resolve("go");

  Jobs(List<String> renderers, Witness witness, Excuses excuses, Ledger ledger, long seed)
      throws IOException {
    this.renderers = renderers;
    this.witness = witness;
    this.excuses = excuses;
    this.ledger = ledger;
    this.random = new Random(seed);
  }

  Map<String, Move> moves() {
    Map<String, Move> moves =
        new HashMap<>(Map.of("SIGKILL while it starts or waits", this::killEarly));
    for (Victim victim : Victim.values()) {
      moves.put(victim.move, () -> run(victim));
    }
    return moves;
  }

  /** A job that a disturbance kept from starting is sent again, as a farm would. */
  private void run(Victim victim) throws Exception {
    while (!attempt(victim)) {
      Thread.sleep(200);
    }
  }

  private boolean attempt(Victim victim) throws Exception {
    Card asked = random.nextInt(3) == 0 ? null : Rig.CARDS.get(random.nextInt(Rig.CARDS.size()));
    var judge = excuses.watch(asked);
    Process caller = excuses.deaths().withSteadyIndex(asked, () -> startAndAwait(victim, asked));
    Matcher holding = HOLDING.matcher(said());
    if (!holding.find()) {
      int status = caller.waitFor();
      String said = said();
      ledger.count(
          "explained: "
              + judge
                  .apply(status, said)
                  .orElseThrow(() -> new AssertionError("status " + status + ": " + said)));
      return false;
    }
    ledger.count("witnessed: cards in jobs");
    if (asked != null) {
      ledger.require(
          asked.uuid().equals(holding.group(2)),
          "a job for " + asked.uuid() + " landed on " + holding.group(2));
      ledger.count("witnessed: jobs on the card that they named");
    }
    strike(victim, caller, ProcessHandle.of(Long.parseLong(holding.group(1))).orElseThrow());
    // Time for others to take the card, if it could be had.
    Thread.sleep(300);
    Files.createFile(go);
    assertThat(caller.waitFor()).as(said()).isEqualTo(victim.status);
    Child.eventually("the job's child to end", () -> said().contains("gone"));
    Child.eventually("the job to finish", () -> !victim.jobEnds || said().contains("done"));
    return true;
  }

  private Process startAndAwait(Victim victim, Card asked) throws Exception {
    List<String> command =
        new ArrayList<>(
            victim == Victim.HOST || victim == Victim.HOST_AND_KEEPER
                ? Scenario.javaCommand(JobHost.class)
                : List.of(Sandbox.HOME + "/bin/rigbay", "run", "--device"));
    String pci = asked == null ? "" : asked.pci();
    command.add(!command.contains("--device") ? pci : asked == null ? "gpu" : "gpu,pci=" + pci);
    command.addAll(
        List.of(
            "bash",
            "-c",
            SCRIPT,
            "job",
            witness.folder().toString(),
            go.toString(),
            String.valueOf(random.nextBoolean())));
    command.addAll(renderers);
    Process caller = start(command);
    Child.eventually("a job to start", () -> said().contains("holding") || !caller.isAlive());
    return caller;
  }

  private static void strike(Victim victim, Process caller, ProcessHandle job) {
    // A host's only other children are probes, which may be killed too.
    List<ProcessHandle> keepers = caller.children().filter(child -> !child.equals(job)).toList();
    assertThat(keepers).as("the keeper").isNotEmpty();
    switch (victim) {
      case RELAY, HOST -> signal(caller.pid(), KILL);
      case KEEPER -> keepers.forEach(ProcessHandle::destroyForcibly);
      case BOTH, HOST_AND_KEEPER -> {
        keepers.forEach(ProcessHandle::destroyForcibly);
        signal(caller.pid(), KILL);
      }
      case GROUP -> signal(-caller.pid(), KILL);
      case JOB -> signal(job.pid(), KILL);
      case EVERYBODY -> {
        job.destroy();
        keepers.forEach(ProcessHandle::destroy);
        caller.toHandle().destroy();
      }
      case NONE -> {}
    }
  }

  private void killEarly() throws Exception {
    Process relay = start(List.of(Sandbox.HOME + "/bin/rigbay", "run", "true"));
    Thread.sleep(random.nextInt(1500));
    relay.destroyForcibly().waitFor();
  }

  private Process start(List<String> command) throws IOException {
    for (File old : folder.toFile().listFiles()) {
      Files.delete(old.toPath());
    }
    var builder = new ProcessBuilder("setsid");
    builder.command().addAll(command);
    return builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
  }

  private String said() throws IOException {
    return Files.readString(output);
  }

  private static void signal(long target, int number) {
    assertThat(Witness.libc("kill", (int) target, number)).as("kill " + target).isZero();
  }
}
