package rigbay.cli.session;

import java.io.File;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rigbay.api.Devices;
import rigbay.os.Client;
import rigbay.os.Os;

/**
 * The {@code bin/rigbay} whose command a session carries out, if that is not this process itself.
 */
public interface Invocation {
  Launcher launcher();

  Client client();

  /** Returns its environment. */
  Map<String, String> environment();

  /** Says who answers it, and why. */
  String server();

  /** Returns a file that it names, as this process can reach it. */
  File file(String name);

  Devices devices(Session session) throws InterruptedException;

  /** Returns whether it may find a program that this process does not. */
  default boolean mayFindOtherTools() {
    return false;
  }

  /** Is told that the command is about to wait for devices. */
  default void waits(int priority) {
    launcher().flush();
  }

  /** The {@code rigbay run} that has started this JVM. */
  record Parent(Launcher launcher, Client client) implements Invocation {
    /** Returns null unless that is how this JVM was started. */
    public static @Nullable Parent ofThisProcess() {
      String text = System.getProperty("rigbay.client");
      if (text == null) {
        return null;
      }
      long[] numbers = Stream.of(text.split(" ", -1)).mapToLong(Long::parseLong).toArray();
      var launcher = new Launcher(Os.CURRENT.channel((int) numbers[0]));
      var place = new Client.QueueTicket(numbers[4], Instant.ofEpochMilli(numbers[5]));
      Optional<Client.QueueTicket> kept =
          place.ticket() == 0 ? Optional.empty() : Optional.of(place);
      return new Parent(launcher, new Client(numbers[1], numbers[2], numbers[3], kept, launcher));
    }

    @Override
    public Map<String, String> environment() {
      Map<String, String> own = new HashMap<>(Os.CURRENT.environment());
      // libexec/start-java adds these, and the job does not get them.
      own.computeIfPresent("PATH", (name, path) -> path.replaceFirst(":/usr/bin:/bin$", ""));
      return own;
    }

    @Override
    public String server() {
      return "this command has started its own Java, as the service "
          + System.getProperty("rigbay.alone");
    }

    @Override
    public File file(String name) {
      return new File(name);
    }

    @Override
    public Devices devices(Session session) throws InterruptedException {
      return session.clients().forParent(client);
    }
  }
}
