package rigbay.cli.command;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import rigbay.api.DeviceStatus;
import rigbay.cli.output.Terminal;
import rigbay.cli.session.ExitStatus;
import rigbay.cli.session.Session;
import rigbay.cli.session.Subcommand;
import rigbay.internal.json.StatusJson;

/** {@code rigbay resume}. */
@Command(
    name = "resume",
    description = "Ends a drain, whoever began it.",
    footer = {"", "Examples:", "  rigbay resume gpu1", "  rigbay resume --all"})
final class ResumeCommand implements Subcommand {
  @Mixin private NamedDevices named = new NamedDevices();

  @Override
  public int run(Session session) throws InterruptedException {
    List<String> names = named.in(session);
    List<String> resumed = session.devices().resume(names);
    for (DeviceStatus each : session.devices().status().devices()) {
      String name = each.device().name();
      String deed =
          resumed.stream().anyMatch(each.device()::isCalled) ? " is resumed" : " was not drained";
      String rest =
          each.reason()
              .map(why -> ", but is " + StatusJson.word(each.state()) + ": " + why)
              .orElse("");
      if (names.stream().anyMatch(each.device()::isCalled)) {
        session.terminal().out(Terminal.oneLine(name + deed + rest));
      }
    }
    return ExitStatus.OK;
  }
}
