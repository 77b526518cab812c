package rigbay.cli.command;

import java.math.BigDecimal;
import java.util.Map;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rigbay.api.Device;
import rigbay.api.DeviceStatus;
import rigbay.api.Devices;
import rigbay.api.Sizes;
import rigbay.api.Status;
import rigbay.api.locality.Place;
import rigbay.cli.output.JsonOption;
import rigbay.cli.output.Table;
import rigbay.cli.output.Terminal;
import rigbay.cli.session.DevicePlaces;
import rigbay.cli.session.ExitStatus;
import rigbay.cli.session.Session;
import rigbay.cli.session.Subcommand;
import rigbay.internal.json.StatusJson;

/** {@code rigbay devices}. */
@Command(
    name = "devices",
    description = "Lists this machine's devices and their tags.",
    footer = {
      "",
      "Examples:",
      "  rigbay devices",
      "  rigbay devices --refresh --json | jq '.devices[].model'"
    })
final class DevicesCommand implements Subcommand {
  @Mixin private JsonOption json = new JsonOption();

  @Option(names = "--refresh", description = "Ask every driver again, whatever is cached.")
  private boolean refresh;

  @Override
  public int run(Session session) throws InterruptedException {
    Devices devices = session.devices();
    if (refresh) {
      devices.refresh();
    }
    Status status = devices.status();
    Terminal terminal = session.terminal();
    Map<String, Place> places = DevicePlaces.of(status, session);
    if (json.wanted()) {
      json.print(StatusJson.inventory(status, places), terminal);
    } else {
      terminal.out(status.devices().isEmpty() ? "No devices." : tables(status, places));
    }
    terminal.problems(status.problems());
    return status.devices().isEmpty() && !status.problems().isEmpty()
        ? ExitStatus.UNAVAILABLE
        : ExitStatus.OK;
  }

  private static String tables(Status status, Map<String, Place> places) {
    var devices =
        new Table("DEVICE", "TYPE", "STATE", "MODEL", "PCI", "NUMA", "CPUS", "RESOURCES", "NOTE");
    var tags = new Table("DEVICE", "TAG", "VALUE", "ORIGIN");
    for (DeviceStatus each : status.devices()) {
      Device device = each.device();
      Place place = places.get(device.fullName());
      var note = new StringJoiner("; ");
      each.reason().ifPresent(note::add);
      each.holder().ifPresent(holder -> note.add("held by " + holder.caller()));
      devices.add(
          device.name(),
          device.type(),
          StatusJson.word(each.state()),
          device.model().orElse(""),
          device.pci().orElse(""),
          place == null ? "" : DevicePlaces.numaNodes(place),
          place == null ? "" : place.cpus().toString(),
          resources(device.resources()),
          note.toString());
      device
          .tags()
          .forEach(
              (name, tag) ->
                  tags.add(device.name(), name, tag.value(), StatusJson.word(tag.origin())));
    }
    return Table.join(devices, tags);
  }

  /** Writes them as conditions that the device meets. */
  private static String resources(Map<String, BigDecimal> resources) {
    var text = new StringJoiner(" ");
    for (var resource : resources.entrySet()) {
      BigDecimal value = resource.getValue();
      boolean size = resource.getKey().equals("mem") && value.signum() > 0 && value.scale() <= 0;
      text.add(
          resource.getKey()
              + "="
              + (size ? Sizes.format(value.longValue()) : value.toPlainString()));
    }
    return text.toString();
  }
}
