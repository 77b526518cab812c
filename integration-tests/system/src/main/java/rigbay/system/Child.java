package rigbay.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/**
 * A process that a test started. Every wait is generous, and fails with what the process printed.
 */
public final class Child {
  private static final Duration PATIENCE = Duration.ofMinutes(Sandbox.FULL ? 30 : 4);

  private final Process process;
  private final Path out;
  private final Path err;

  Child(ProcessBuilder builder, Path folder) throws IOException {
    out = Files.createTempFile(folder, "out", ".txt");
    err = Files.createTempFile(folder, "err", ".txt");
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  public Process process() {
    return process;
  }

  /** Returns standard output so far. */
  public String out() {
    return read(out);
  }

  /** Returns standard error so far. */
  public String err() {
    return read(err);
  }

  /** Waits for the end, and returns the exit status. */
  public int status() throws InterruptedException {
    if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw new AssertionError("still running: " + this + "-- main thread\n" + mainThread());
    }
    return process.exitValue();
  }

  /** Waits for the end, and requires this exit status. */
  public Child exits(int expected) throws InterruptedException {
    if (status() != expected) {
      throw new AssertionError("expected status " + expected + ", not " + status() + ": " + this);
    }
    return this;
  }

  /** Waits until either stream holds this text. */
  public Child prints(String text) throws Exception {
    eventually(
        "\"" + text + "\" or an exit", () -> !process.isAlive() || (out() + err()).contains(text));
    if (!(out() + err()).contains(text)) {
      throw new AssertionError("ended without printing \"" + text + "\": " + this);
    }
    return this;
  }

  /** Sends a line to standard input. */
  public void tell(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Stops the process. On a busy machine it runs on after the signal, so this waits for that. */
  public void suspend() throws Exception {
    applyTool("kill -STOP");
    eventually("the stop of " + this, () -> applyTool("ps -L -o state= -p").matches("(T\n)+"));
  }

  /** Lets a suspended process go on. */
  public void resume() throws IOException, InterruptedException {
    applyTool("kill -CONT");
  }

  /** Kills the process and those that it started. */
  public void kill() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  /** Waits until something is so. */
  public static void eventually(String what, Callable<Boolean> condition) throws Exception {
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.call()) {
      if (System.nanoTime() - end > 0) {
        throw new AssertionError("gave up waiting for " + what);
      }
      Thread.sleep(20);
    }
  }

  @Override
  public String toString() {
    return "pid " + process.pid() + "\n-- stdout\n" + out() + "-- stderr\n" + err();
  }

  /** Returns where the main thread stands, if the process is a JVM that can still say. */
  private String mainThread() throws InterruptedException {
    String jstack = Path.of(System.getProperty("java.home"), "bin", "jstack").toString();
    try {
      return applyTool("timeout 30 " + jstack).replaceFirst("(?s).*?(\"main\".*?\n)\n.*", "$1");
    } catch (IOException | AssertionError e) {
      return "unknown\n";
    }
  }

  private String applyTool(String command) throws IOException, InterruptedException {
    Process tool = new ProcessBuilder((command + " " + process.pid()).split(" ")).start();
    var printed = new String(tool.getInputStream().readAllBytes(), UTF_8);
    if (tool.waitFor() != 0) {
      throw new AssertionError(command + " failed on " + this);
    }
    return printed;
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
