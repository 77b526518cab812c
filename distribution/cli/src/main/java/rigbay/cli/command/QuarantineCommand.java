package rigbay.cli.command;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rigbay.api.DeviceStatus;
import rigbay.api.Devices;
import rigbay.api.Quarantine;
import rigbay.cli.output.Terminal;
import rigbay.cli.session.ExitStatus;
import rigbay.cli.session.Session;
import rigbay.cli.session.Subcommand;

/** {@code rigbay quarantine}. */
@Command(
    name = "quarantine",
    description = "Takes a device out of service for all users, or puts it back.",
    subcommands = {QuarantineCommand.Add.class, QuarantineCommand.Clear.class},
    footer = {
      "",
      "Examples:",
      "  rigbay quarantine add gpu1 --reason 'fan is failing'",
      "  rigbay quarantine clear gpu1"
    })
final class QuarantineCommand {
  private static final String DEVICE = "Its name, as 'rigbay devices' shows it.";

  @Command(
      name = "add",
      description = "Takes a device out of service until it is cleared by hand.",
      footer = {"", "Example:", "  rigbay quarantine add gpu1 --reason 'fan is failing'"})
  static final class Add implements Subcommand {
    @Parameters(paramLabel = "DEVICE", description = DEVICE)
    private String device = "";

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for others to read.")
    private String reason = "";

    @Override
    public int run(Session session) throws InterruptedException {
      Devices devices = session.devices();
      String why =
          reason.isBlank() ? "taken out by " + System.getProperty("user.name") : reason.strip();
      devices.quarantine(device, new Quarantine(Quarantine.Cause.OPERATOR, why));
      session.terminal().out(device + " is quarantined");
      for (DeviceStatus status : devices.status().devices()) {
        if (status.device().isCalled(device) && status.holder().isPresent()) {
          session.terminal().warn(status.holder().get().caller() + " keeps it until it ends");
        }
      }
      return ExitStatus.OK;
    }
  }

  @Command(
      name = "clear",
      description = "Puts a device back in service, whoever took it out.",
      footer = {"", "Example:", "  rigbay quarantine clear gpu1"})
  static final class Clear implements Subcommand {
    @Parameters(paramLabel = "DEVICE", description = DEVICE)
    private String device = "";

    @Override
    public int run(Session session) throws InterruptedException {
      List<DeviceStatus> before = session.devices().status().devices();
      session.devices().clearQuarantine(device, Quarantine.Cause.OPERATOR);
      before.stream()
          .filter(each -> each.device().isCalled(device))
          .forEach(each -> session.terminal().out(Terminal.oneLine(device + outcome(each))));
      return ExitStatus.OK;
    }

    private static String outcome(DeviceStatus before) {
      String why = " (" + before.reason().orElse("") + ")";
      return switch (before.state()) {
        case QUARANTINED -> " is no longer quarantined" + why;
        // A quarantine is kept under the card's identity, which only its driver can tell.
        case MISSING -> " is missing" + why + "; if it was quarantined, clear it once it is back";
        default -> " was not quarantined";
      };
    }
  }
}
