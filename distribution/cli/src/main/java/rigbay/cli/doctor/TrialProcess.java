package rigbay.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import rigbay.api.Durations;
import rigbay.cli.doctor.TrialFailure.Kind;
import rigbay.internal.time.AwakeClock;
import rigbay.os.ChildJvm;

/** Runs a {@link DeviceTrial}, listens to it, and sees to it that it ends. */
final class TrialProcess {

  private static final long SECONDS_TO_END = 3;
  private static final int LAST_WORDS = 300;
  private static final String CRASH_REPORT = "# A fatal error has been detected";

  private static final Map<Integer, String> CRASHES =
      Map.of(4, "SIGILL", 6, "SIGABRT", 7, "SIGBUS", 8, "SIGFPE", 11, "SIGSEGV");

  private final Process process;
  private final BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>();
  private final ChildReport account = new ChildReport();
  private String lastWords = "";

  private TrialProcess(Process process) {
    this.process = process;
  }

  /** Returns an account that is over, from a child that has gone. */
  static ChildReport run(ProcessBuilder command, Duration toStart, Duration forStep)
      throws IOException, InterruptedException {
    var child = new TrialProcess(command.start());
    try {
      var reader = new Thread(child::readLines, "rigbay-doctor-child");
      reader.setDaemon(true);
      reader.start();
      child.listen(toStart, forStep);
      return child.account;
    } finally {
      child.end();
    }
  }

  private void listen(Duration toStart, Duration forStep) throws InterruptedException {
    long since = AwakeClock.now();
    boolean silent = false;
    while (!account.isOver()) {
      Duration limit = account.step() == TrialStep.STARTING ? toStart : forStep;
      long wait = AwakeClock.nextWait(since, limit);
      Optional<String> line = silent ? Optional.empty() : lines.poll(wait, TimeUnit.NANOSECONDS);
      silent = line != null && line.isEmpty();
      if (wait == 0) {
        account.fail(Kind.HUNG, "no answer in " + Durations.format(limit));
        return;
      } else if (silent) {
        if (process.waitFor(wait, TimeUnit.NANOSECONDS)) {
          died();
        }
      } else if (line != null && account.read(line.get())) {
        since = AwakeClock.now();
      } else if (line != null && line.get().startsWith(CRASH_REPORT)) {
        account.fail(Kind.CRASHED, "the process crashed" + words());
        return;
      } else if (line != null && !line.get().isBlank() && !line.get().equals("#")) {
        lastWords = line.get().substring(0, Math.min(line.get().length(), LAST_WORDS)).strip();
      }
    }
    // It has storage to remove.
    process.waitFor(SECONDS_TO_END, TimeUnit.SECONDS);
  }

  private void died() {
    int signal = ChildJvm.signal(process);
    String words = words();
    if (ChildJvm.isKilled(process)) {
      account.fail(Kind.OTHER, "the process was killed " + ChildJvm.ending(process) + words);
    } else if (CRASHES.containsKey(signal)) {
      account.fail(Kind.CRASHED, "the process crashed (" + CRASHES.get(signal) + ")" + words);
    } else {
      account.fail(Kind.CRASHED, "the process exited with status " + process.exitValue() + words);
    }
  }

  private String words() {
    return lastWords.isEmpty() ? "" : ", after printing \"" + lastWords + "\"";
  }

  private void readLines() {
    try (BufferedReader reader = process.inputReader(UTF_8)) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        lines.add(Optional.of(line));
      }
    } catch (IOException e) {
      // The stream closes with the process.
    }
    lines.add(Optional.empty());
  }

  /** A process that is stuck in the kernel cannot be waited for, so this wait has a limit too. */
  private void end() throws InterruptedException {
    ChildJvm.kill(process);
    process.waitFor(SECONDS_TO_END, TimeUnit.SECONDS);
  }
}
