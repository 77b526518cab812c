package rigbay.cli.view;

import static java.util.stream.Collectors.joining;

import com.jogamp.opencl.CLException;
import com.jogamp.opengl.GLException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import rigbay.api.Device;
import rigbay.api.Lease;
import rigbay.api.Quirk;
import rigbay.api.RigbayException;
import rigbay.cli.output.OutputFile;
import rigbay.cli.output.Terminal;
import rigbay.cli.session.ExitStatus;
import rigbay.tracer.Picture;
import rigbay.tracer.View;

/** One window's thread: it traces, shows, and moves to a swapped plugin between two frames. */
final class Viewport {
  private static final long IDLE_MILLIS = 30;
  private static final long SLOWEST_FRAME = Duration.ofMillis(500).toNanos();
  private static final long RETRY = Duration.ofSeconds(5).toNanos();

  private final String name;
  private final ViewWindow window;
  private final Lease lease;
  private final Device device;
  private final int limit;
  private final Terminal terminal;
  private final Thread thread = new Thread(this::run, "rigbay-viewport");
  private volatile int status = ExitStatus.OK;

  private long restarted = System.nanoTime();
  private long shown = restarted;
  private long showing;
  private long nextMove = restarted;
  private long pathsSinceShown;

  Viewport(
      int number, ViewWindow window, Lease lease, Device device, int limit, Terminal terminal) {
    this.name = "viewport " + number;
    this.window = window;
    this.lease = lease;
    this.device = device;
    this.limit = limit;
    this.terminal = terminal;
  }

  void start() {
    thread.start();
  }

  void stop() {
    window.requestClose();
  }

  /** Returns the exit status that this viewport's end deserves. */
  int awaitEnd() throws InterruptedException {
    thread.join();
    return status;
  }

  /** Waits no longer than until a time of {@link System#nanoTime}, as a driver may hang. */
  void awaitEnd(long deadline) {
    try {
      TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    try (window) {
      var easel =
          new ViewportContexts(
              lease, device, window, tracer -> tracer.film(window.view(), window.view().whole()));
      try {
        while (!window.isClosing()) {
          easel = followSwap(easel);
          step(easel);
        }
      } finally {
        easel.close();
      }
    } catch (RuntimeException | InterruptedException | OutOfMemoryError e) {
      terminal.warn(name + " has closed: " + (e instanceof RigbayException ? e.getMessage() : e));
      status = Math.max(ExitStatus.FAILED, ExitStatus.status(e));
    }
  }

  private void step(ViewportContexts easel) throws InterruptedException {
    View wanted = window.view();
    if (!wanted.equals(easel.view())) {
      easel.restart(wanted);
      restarted = System.nanoTime();
    }
    long paths = easel.expose(limit);
    pathsSinceShown += paths;
    long now = System.nanoTime();
    // A young picture changes quickly. Showing an old one as often would only slow its tracing.
    boolean due =
        now - shown >= Math.min(Math.max(SLOWEST_FRAME, 20 * showing), (now - restarted) / 2);
    due |= paths == 0 && now - shown >= SLOWEST_FRAME;
    boolean finished = paths > 0 && easel.samples() >= limit;
    if (due || finished) {
      show(easel, pathsSinceShown * 1e9 / Math.max(1, now - shown));
      shown = System.nanoTime();
      showing = shown - now;
      pathsSinceShown = 0;
    }
    if (finished) {
      terminal.err(name + " has " + limit + " samples");
    }
    if (window.takeSaveRequest()) {
      save(easel);
    }
    if (paths == 0) {
      Thread.sleep(IDLE_MILLIS);
    }
  }

  /** The new contexts open before the old close, so that a version that fails costs no frame. */
  private ViewportContexts followSwap(ViewportContexts old) {
    if (!old.isSuperseded() || System.nanoTime() - nextMove < 0) {
      return old;
    }
    ViewportContexts next;
    try {
      var samples = old.save();
      next = new ViewportContexts(lease, device, window, tracer -> tracer.film(samples));
    } catch (RigbayException | CLException | GLException e) {
      terminal.warn(name + " stays on " + old.factory() + ": " + e.getMessage());
      nextMove = System.nanoTime() + RETRY;
      return old;
    }
    old.close();
    terminal.err(name + " moved to " + next.factory() + " with " + next.samples() + " samples");
    return next;
  }

  private void show(ViewportContexts easel, double rate) {
    String quirks = easel.quirks().stream().map(Quirk::id).collect(joining(", "));
    easel.show(
        name,
        List.of(
            device.name() + ": " + device.model().orElse(device.type()),
            easel.factory() + ", frames " + (easel.isShared() ? "shared" : "copied"),
            "quirks: " + (quirks.isEmpty() ? "none" : quirks),
            String.format(
                Locale.ROOT,
                "%d samples a pixel, %.2f million a second",
                easel.samples(),
                rate / 1e6)));
  }

  private void save(ViewportContexts easel) throws InterruptedException {
    try {
      var picture = new Picture(easel.view());
      picture.put(easel.view().whole(), easel.pixels());
      var png = new ByteArrayOutputStream();
      picture.writePng(png);
      int number = 0;
      Path file;
      do {
        file = Path.of("rigbay-" + name.replace(' ', '-') + "-" + ++number + ".png");
      } while (Files.exists(file, LinkOption.NOFOLLOW_LINKS));
      OutputFile out = OutputFile.check(file.toString());
      out.replace(png.toByteArray());
      terminal.out("Wrote " + Terminal.oneLine(out.path().toString()));
    } catch (IOException | IllegalArgumentException e) {
      terminal.warn(name + ": " + e.getMessage());
    }
  }
}
