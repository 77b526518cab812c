package rigbay.cli.command;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rigbay.api.Devices;
import rigbay.api.Durations;
import rigbay.api.RigbayException;
import rigbay.cli.output.Terminal;
import rigbay.cli.session.ExitStatus;
import rigbay.cli.session.Session;
import rigbay.cli.session.Subcommand;

/** {@code rigbay drain}. */
@Command(
    name = "drain",
    description =
        "Gives devices to no new job, and returns when they are idle. Waiters keep waiting.",
    footer = {
      "",
      "The drain stays if you interrupt this command.",
      "",
      "Examples:",
      "  rigbay drain --all --reason 'driver update'",
      "  rigbay drain gpu0 --now --for 8h --reason 'at my desk'"
    })
final class DrainCommand implements Subcommand {
  @Mixin private NamedDevices named = new NamedDevices();

  @Option(names = "--now", description = "End their jobs, whose run exits with 75.")
  private boolean now;

  @Option(
      names = "--for",
      paramLabel = "DURATION",
      description = "Resume after this long: 90s, 8h, 2d.")
  private @Nullable String length;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for others to read.")
  private String reason = "";

  @Override
  public int run(Session session) throws InterruptedException {
    Optional<Duration> limit = Optional.ofNullable(length).map(Durations::parse);
    List<String> names = named.in(session);
    Devices devices = session.devices();
    Terminal terminal = session.terminal();
    devices.drain(names, reason, limit);
    if (now) {
      evict(devices, names, terminal);
    }
    devices.status().devices().stream()
        .filter(each -> names.stream().anyMatch(each.device()::isCalled))
        .flatMap(each -> each.holder().stream())
        .distinct()
        .forEach(
            holder ->
                terminal.warn(Terminal.oneLine("waiting for " + KillCommand.describe(holder))));
    if (!devices.awaitIdle(names)) {
      terminal.warn("the drain has ended before its devices were idle");
      return ExitStatus.BUSY;
    }
    names.forEach(name -> terminal.out(Terminal.oneLine(name + " is drained and idle")));
    return ExitStatus.OK;
  }

  private static void evict(Devices devices, List<String> names, Terminal terminal)
      throws InterruptedException {
    try {
      KillCommand.report(devices.evict(names), terminal);
    } catch (RigbayException e) {
      throw new RigbayException(e.getMessage() + ". The drain stays, so no new job starts there");
    }
  }
}
