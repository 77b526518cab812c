package rigbay.cli.serve;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import rigbay.api.RigbayException;
import rigbay.cli.Parsers;
import rigbay.cli.output.Terminal;
import rigbay.cli.session.Session;
import rigbay.embed.Rigbay;
import rigbay.os.Channel;
import rigbay.os.ChannelListener;
import rigbay.os.Clients;
import rigbay.os.FullHeap;
import rigbay.os.Os;

/** Answers this user's {@code run}, {@code status}, {@code devices} and {@code history}. */
final class CommandService implements AutoCloseable {
  private static final long BEAT_MILLIS = 1000;

  private final Rigbay rigbay;
  private final Clients clients;
  private final ClientComparison comparison;
  private final Terminal terminal;
  private final Parsers parsers = new Parsers();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(task -> daemon(task, "rigbay-client"));
  private final Set<Conversation> open = new LinkedHashSet<>();
  private final Thread tending = daemon(FullHeap.outlasting(this::tend), "rigbay-service");
  private @Nullable ChannelListener listener;
  private String said = "";
  private volatile boolean stopping;

  /** Begins to listen, or says why it does not. */
  CommandService(Session session) throws InterruptedException {
    rigbay = session.rigbay();
    clients = session.clients();
    terminal = session.terminal();
    Path home = Path.of(rigbay.bundleContext().getProperty("rigbay.home"));
    comparison = new ClientComparison(home, session.configFiles());
    listen();
    tending.start();
  }

  private static Thread daemon(Runnable task, String name) {
    var thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  Executor threads() {
    return threads;
  }

  Clients clients() {
    return clients;
  }

  Parsers parsers() {
    return parsers;
  }

  ClientComparison comparison() {
    return comparison;
  }

  boolean isStopping() {
    return stopping;
  }

  /** Has every client go on alone. */
  @Override
  public synchronized void close() {
    stopping = true;
    tending.interrupt();
    stopListening();
    open.forEach(Conversation::breakOff);
  }

  private void tend() {
    try {
      while (!stopping) {
        Thread.sleep(BEAT_MILLIS);
        if (clients.isAtWork()) {
          beat();
        }
        listen();
      }
    } catch (InterruptedException stopped) {
      // The service is over.
    }
  }

  /** Tells each client how many are ahead of it, by priority and then by arrival. */
  private synchronized void beat() {
    int ahead = 0;
    for (List<Conversation> equals :
        open.stream()
            .collect(groupingBy(each -> -each.priority(), TreeMap::new, toList()))
            .values()) {
      for (Conversation each : equals) {
        each.launcher().beat(ahead++);
      }
    }
  }

  /** The socket may have been deleted, the state may have moved, or another service have ended. */
  private synchronized void listen() {
    try {
      Path state = clients.stateFolder();
      if (!stopping && (listener == null || !listener.isIn(state))) {
        stopListening();
        ChannelListener opened = Os.CURRENT.listen(state);
        listener = opened;
        daemon(FullHeap.outlasting(() -> accept(opened)), "rigbay-accept").start();
        say("answering this user's commands in " + state);
      }
    } catch (IOException | RigbayException e) {
      say("not answering this user's commands: " + e.getMessage());
    }
  }

  private void stopListening() {
    if (listener != null) {
      listener.finish();
      listener = null;
    }
  }

  private void say(String words) {
    if (!words.equals(said)) {
      said = words;
      terminal.warn(Terminal.oneLine(words));
    }
  }

  private void accept(ChannelListener from) {
    while (true) {
      Channel channel = from.accept();
      if (channel == null) {
        from.close();
        return;
      }
      try {
        threads.execute(() -> converse(channel));
      } catch (OutOfMemoryError noThread) {
        channel.close();
      }
    }
  }

  private void converse(Channel channel) {
    try (channel) {
      long pid = channel.peer();
      var inbox = new Inbox(channel);
      Map<String, List<String>> message = pid == 0 ? null : inbox.read();
      if (message != null) {
        answer(new Conversation(this, channel, inbox, pid, ClientRequest.of(message)));
      }
    }
  }

  private void answer(Conversation conversation) {
    synchronized (this) {
      if (stopping) {
        return;
      }
      open.add(conversation);
    }
    try {
      conversation.answer(rigbay);
    } finally {
      synchronized (this) {
        open.remove(conversation);
      }
    }
  }
}
