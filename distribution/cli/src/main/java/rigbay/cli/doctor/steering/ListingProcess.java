package rigbay.cli.doctor.steering;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import rigbay.api.Durations;
import rigbay.cli.session.OwnJvm;
import rigbay.internal.time.AwakeClock;
import rigbay.os.ChildJvm;

/** A running {@link ListingChild}. What it prints is dropped, as that could hold anything. */
final class ListingProcess implements AutoCloseable {
  private static final Duration JVM_START = Duration.ofMinutes(1);
  private static final long MILLIS_BETWEEN_LOOKS = 20;

  private final GpuRuntime runtime;
  private final String driver;
  private final Path folder;
  private final Process process;

  /** Starts it. {@code driver} names it if it breaks, and {@code job} gives it its environment. */
  ListingProcess(GpuRuntime runtime, String driver, UnaryOperator<ProcessBuilder> job, Path scratch)
      throws IOException {
    this.runtime = runtime;
    this.driver = driver;
    folder = Files.createTempDirectory(scratch, "child");
    ProcessBuilder command =
        OwnJvm.command(folder, ListingChild.class, runtime.name(), folder.toString());
    process = job.apply(command).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
  }

  /** The deadline does not count the start of the JVM. */
  List<Listing> await(Duration deadline) throws IOException, InterruptedException {
    boolean begun = awaitFile(ListingChild.BEGUN, JVM_START);
    if (begun && awaitFile(ListingChild.ANSWER, deadline)) {
      return ListingLines.read(runtime, Files.readAllLines(folder.resolve(ListingChild.ANSWER)));
    }
    String how;
    if (!begun) {
      how = "the process that was to ask it did not start";
    } else if (process.isAlive()) {
      how = "no answer in " + Durations.format(deadline);
    } else if (ChildJvm.isKilled(process)) {
      how = "the process was killed " + ChildJvm.ending(process);
    } else if (ChildJvm.signal(process) > 0) {
      how = "the process crashed";
    } else {
      how = "the process exited with status " + process.exitValue();
    }
    return List.of(Listing.broken(runtime, driver, how));
  }

  private boolean awaitFile(String name, Duration limit) throws InterruptedException {
    long since = AwakeClock.now();
    boolean over = false;
    while (!over && !Files.exists(folder.resolve(name))) {
      over =
          AwakeClock.nextWait(since, limit) == 0
              || process.waitFor(MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS);
    }
    return Files.exists(folder.resolve(name));
  }

  /** A process that is stuck in the kernel cannot be waited for, so the wait has a limit. */
  @Override
  public void close() {
    ChildJvm.kill(process);
    process.onExit().completeOnTimeout(process, 3, TimeUnit.SECONDS).join();
  }
}
