package rigbay.cli.session;

import java.io.File;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import rigbay.api.BusyException;
import rigbay.api.Devices;
import rigbay.api.Durations;
import rigbay.api.Lease;
import rigbay.api.Request;
import rigbay.api.RigbayException;
import rigbay.cli.output.Terminal;
import rigbay.embed.Rigbay;
import rigbay.os.Clients;

/** One run of the command: its streams, and a Rigbay that starts on first use and ends with it. */
public final class Session implements AutoCloseable {

  private final Terminal terminal;
  private final Map<String, String> properties = new HashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private List<String> configFiles = List.of();
  private final @Nullable Invocation invocation;
  private @Nullable FutureTask<Rigbay> start;
  private @Nullable Rigbay shared;
  private @Nullable Devices devices;

  public Session(Terminal terminal) {
    this(terminal, null);
  }

  /** Makes one that answers through a launcher, with a service's Rigbay or else with its own. */
  public static Session of(Invocation invocation, @Nullable Rigbay service) {
    var session = new Session(invocation.launcher().terminal(), invocation);
    session.shared = service;
    return session;
  }

  private Session(Terminal terminal, @Nullable Invocation invocation) {
    this.terminal = terminal;
    this.invocation = invocation;
    // A command says for itself what its user needs to know.
    logByDefault("off");
  }

  /** Sets what Rigbay logs to standard error, unless the user has. */
  public void logByDefault(String level) {
    if (System.getenv("RIGBAY_LOG") == null && System.getProperty("rigbay.log") == null) {
      property("rigbay.log", level);
    }
  }

  public Terminal terminal() {
    return terminal;
  }

  public Optional<Invocation> invocation() {
    return Optional.ofNullable(invocation);
  }

  /** Returns the files given with {@code --config}. */
  public List<String> configFiles() {
    return configFiles;
  }

  public void useConfig(List<String> files) {
    configFiles = files;
    if (!files.isEmpty()) {
      property("rigbay.config", String.join(File.pathSeparator, files));
    }
  }

  /** Sets a framework property, before Rigbay starts. */
  public void property(String name, String value) {
    if (start != null) {
      throw new IllegalStateException("Rigbay has started without " + name);
    }
    properties.put(name, value);
  }

  /** Lets Rigbay start while the caller does something else. */
  public void startInBackground() {
    if (shared == null) {
      new Thread(startTask(), "rigbay-start").start();
    }
  }

  public Rigbay rigbay() throws InterruptedException {
    if (shared != null) {
      return shared;
    }
    FutureTask<Rigbay> task = startTask();
    task.run();
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new RigbayException("Rigbay cannot start: " + e.getCause());
    }
  }

  public Devices devices() throws InterruptedException {
    if (invocation == null) {
      return rigbay().devices();
    }
    if (devices == null) {
      devices = invocation.devices(this);
    }
    return devices;
  }

  public Clients clients() throws InterruptedException {
    return rigbay()
        .service(Clients.class)
        .orElseThrow(() -> new RigbayException("Rigbay's core did not start"));
  }

  /** Leases, and says so if it has to wait. */
  public Lease lease(Request request) throws InterruptedException {
    if (invocation != null && invocation.client().place().isPresent()) {
      // Another server has said so already.
      return devices().lease(request);
    }
    if (request.waitLimit().filter(Duration::isZero).isPresent()) {
      // With the least of waits, the history tells that it was turned away.
      return devices().lease(request.waitAtMost(Duration.ofNanos(1)));
    }
    try {
      return devices().lease(request.waitAtMost(Duration.ZERO));
    } catch (BusyException e) {
      terminal.warn("waiting for " + request + ": " + e.getMessage());
      if (invocation != null) {
        invocation.waits(request.priority());
      }
      return devices().lease(request);
    }
  }

  /**
   * Has Ctrl-C and SIGTERM interrupt the calling thread, and gives it a few seconds to tidy up. The
   * exit status is then that of the signal.
   */
  public void interruptOnSignal() {
    Thread worker = Thread.currentThread();
    Duration limit = exitTimeout();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> interrupt(worker, limit), "rigbay-signal"));
  }

  @Override
  public void close() {
    // A signal has done its work by now, and must not cut the closing short.
    Thread.interrupted();
    try {
      if (start != null) {
        start.get().close();
      }
    } catch (ExecutionException e) {
      // It never started, and whoever needed it has said why.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      closed.countDown();
    }
  }

  private static Duration exitTimeout() {
    String text = System.getenv().getOrDefault("RIGBAY_EXIT_TIMEOUT", "");
    try {
      return Durations.parse(text.isBlank() ? "4s" : text);
    } catch (IllegalArgumentException e) {
      throw new RigbayException("RIGBAY_EXIT_TIMEOUT: " + e.getMessage());
    }
  }

  private void interrupt(Thread worker, Duration limit) {
    worker.interrupt();
    try {
      if (!closed.await(limit.toMillis(), TimeUnit.MILLISECONDS)) {
        terminal.warn("interrupted, without waiting for the driver");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private FutureTask<Rigbay> startTask() {
    if (start == null) {
      start = new FutureTask<>(() -> Rigbay.start(properties));
    }
    return start;
  }
}
