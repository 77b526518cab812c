package rigbay.cli.serve;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import rigbay.api.Devices;
import rigbay.api.RigbayException;
import rigbay.cli.Parsers;
import rigbay.cli.session.ExitStatus;
import rigbay.cli.session.Invocation;
import rigbay.cli.session.Launcher;
import rigbay.cli.session.Session;
import rigbay.embed.Rigbay;
import rigbay.os.Channel;
import rigbay.os.Client;
import rigbay.os.Os;

/**
 * One command of one client, carried out on the calling thread by the code that any command runs.
 */
final class Conversation implements Invocation {
  private static final Set<String> COMMANDS = Set.of("run", "status", "devices", "history");

  private final CommandService service;
  private final Channel channel;
  private final Launcher launcher;
  private final ClientRequest request;
  private final Inbox inbox;
  private final long pid;
  private final Thread thread = Thread.currentThread();
  private volatile int priority;
  private @Nullable Client client;
  private @Nullable CompletableFuture<Void> listening;

  Conversation(
      CommandService service, Channel channel, Inbox inbox, long pid, ClientRequest request) {
    this.service = service;
    this.channel = channel;
    this.launcher = new Launcher(channel);
    this.request = request;
    this.inbox = inbox;
    this.pid = pid;
  }

  /** Leaves any failure of Rigbay's own to the client's own JVM, to which it may not happen. */
  void answer(Rigbay rigbay) {
    try {
      Optional<String> difference =
          COMMANDS.contains(Parsers.commandIn(request.arguments()))
              ? service.comparison().difference(pid, request, service.clients().settingVariables())
              : Optional.of("it answers only run, status, devices and history");
      difference.ifPresent(launcher.terminal()::warn);
      int status =
          difference.isPresent()
              ? ExitStatus.FAILED
              : service.parsers().run(request.arguments(), Session.of(this, rigbay));
      if (status == ExitStatus.FAILED) {
        launcher.decline();
      } else {
        launcher.exit(status);
      }
    } finally {
      launcher.end();
      channel.finish();
      if (listening != null) {
        listening.join();
      }
      Thread.interrupted();
    }
  }

  /** Returns that with which it waits, or else zero. */
  int priority() {
    return priority;
  }

  /** Has the client go on alone. */
  void breakOff() {
    channel.finish();
  }

  @Override
  public Launcher launcher() {
    return launcher;
  }

  @Override
  public Client client() {
    if (client == null) {
      Map<String, List<String>> crew = inbox.read();
      if (crew == null) {
        throw new RigbayException("the command has gone");
      }
      client =
          new Client(pid, number(crew, "keeper"), number(crew, "job"), Optional.empty(), launcher);
    }
    return client;
  }

  @Override
  public Map<String, String> environment() {
    return request.environment();
  }

  @Override
  public String server() {
    return "the service has answered, as pid " + ProcessHandle.current().pid();
  }

  @Override
  public File file(String name) {
    if (ClientComparison.isPrivate(name)) {
      throw new RigbayException(name + " is another file in each process");
    }
    return name.startsWith("/")
        ? new File(name)
        : new File(Os.CURRENT.workingFolder(pid).toFile(), name);
  }

  @Override
  public Devices devices(Session session) throws InterruptedException {
    Optional<String> difference = service.comparison().otherFiles(pid, session.configFiles());
    if (difference.isPresent()) {
      throw new RigbayException(difference.get());
    }
    return service.clients().forGuest(client(), request.environment());
  }

  @Override
  public boolean mayFindOtherTools() {
    List<String> own = List.of(System.getenv().getOrDefault("PATH", "").split(":", -1));
    return !own.containsAll(List.of(environment().getOrDefault("PATH", "").split(":", -1)));
  }

  @Override
  public void waits(int priority) {
    this.priority = priority;
    launcher.flush();
    if (listening == null) {
      listening = CompletableFuture.runAsync(this::endWithClient, service.threads());
    }
  }

  /** A client says no more after its request, so whatever comes is its end. */
  private void endWithClient() {
    channel.receive();
    // A request that is withdrawn would lose the seat that its client is to keep.
    if (!service.isStopping()) {
      thread.interrupt();
    }
  }

  private static long number(Map<String, List<String>> message, String key) {
    return Long.parseLong(message.getOrDefault(key, List.of("0")).get(0));
  }
}
