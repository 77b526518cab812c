package rigbay.shell;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Parameter;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import rigbay.api.Device;
import rigbay.api.DeviceStatus;
import rigbay.api.Devices;
import rigbay.api.Durations;
import rigbay.api.HistoryEntry;
import rigbay.api.Status;

/** The commands that end jobs, drain devices, and tell what has happened on them. */
@Component(
    service = OperatorCommands.class,
    property = {
      "osgi.command.scope=rigbay",
      "osgi.command.function=kill",
      "osgi.command.function=drain",
      "osgi.command.function=resume",
      "osgi.command.function=history",
      "osgi.command.function=usage"
    })
public final class OperatorCommands {
  private final Devices devices;

  @Activate
  public OperatorCommands(@Reference Devices devices) {
    this.devices = devices;
  }

  @Descriptor("ends the job on a device, and returns when the device is free")
  public String kill(@Descriptor("the device's name") String device) throws InterruptedException {
    var listing = new ShellTable("Nobody holds it.", "ENDED", "LABEL", "DEVICES");
    devices
        .kill(device)
        .forEach(
            holder ->
                listing.row(
                    holder.caller().toString(),
                    holder.label(),
                    String.join(", ", holder.devices())));
    return listing.toString();
  }

  @Descriptor("gives devices to no new job; it does not wait for them to be idle")
  public String drain(
      @Descriptor("every device")
          @Parameter(names = "--all", presentValue = "true", absentValue = "false")
          boolean all,
      @Descriptor("ends their jobs")
          @Parameter(names = "--now", presentValue = "true", absentValue = "false")
          boolean now,
      @Descriptor("resumes after this long, such as 8h")
          @Parameter(names = "--for", absentValue = "")
          String length,
      @Descriptor("why, for others to read") @Parameter(names = "--reason", absentValue = "")
          String reason,
      @Descriptor("the devices' names") String[] names)
      throws InterruptedException {
    List<String> chosen = choose(all, names);
    devices.drain(
        chosen, reason, Optional.of(length).filter(text -> !text.isEmpty()).map(Durations::parse));
    if (now) {
      devices.evict(chosen);
    }
    var listing = new ShellTable("No device is offered.", "DRAINED", "STILL HELD BY");
    devices.status().devices().stream()
        .filter(each -> chosen.stream().anyMatch(each.device()::isCalled))
        .forEach(
            each ->
                listing.row(
                    each.device().name(),
                    each.holder().map(holder -> holder.caller().toString()).orElse("nobody")));
    return listing.toString();
  }

  @Descriptor("ends a drain")
  public String resume(
      @Descriptor("every device")
          @Parameter(names = "--all", presentValue = "true", absentValue = "false")
          boolean all,
      @Descriptor("the devices' names") String[] names) {
    var listing = new ShellTable("None was drained.", "RESUMED");
    devices.resume(choose(all, names)).forEach(listing::row);
    return listing.toString();
  }

  @Descriptor("lists past and present leases, oldest first")
  public String history(
      @Descriptor("only those of this device") @Parameter(names = "--device", absentValue = "")
          String device,
      @Descriptor("only those within this time, such as 12h")
          @Parameter(names = "--since", absentValue = "")
          String since,
      @Descriptor("only those that went wrong")
          @Parameter(names = "--failed", presentValue = "true", absentValue = "false")
          boolean failed) {
    var listing =
        new ShellTable("No leases.", "SINCE", "DEVICES", "PROGRAM", "LABEL", "USER", "OUTCOME");
    for (HistoryEntry entry :
        devices.history(
            since.isEmpty() ? Instant.EPOCH : Instant.now().minus(Durations.parse(since)))) {
      if ((device.isEmpty() || entry.devices().contains(device)) && (!failed || entry.failed())) {
        listing.row(
            DeviceCommands.time(entry.since()),
            String.join(", ", entry.devices()),
            entry.program(),
            entry.label(),
            entry.user(),
            entry.ending());
      }
    }
    return listing.toString();
  }

  @Descriptor("shows what the devices are doing, and who works on one without holding it")
  public String usage() throws InterruptedException {
    Status status = devices.statusWithUsage();
    var listing =
        new ShellTable(
            "No device tells its usage.", "NAME", "BYTES", "LOAD", "CELSIUS", "PROCESSES");
    for (DeviceStatus each : status.devices()) {
      each.usage()
          .ifPresent(
              usage -> {
                listing.row(
                    each.device().name(),
                    usage.memory().stream().mapToObj(Long::toString).collect(joining()),
                    usage.utilization().stream()
                        .mapToObj(percent -> percent + "%")
                        .collect(joining()),
                    usage.temperature().stream().mapToObj(Integer::toString).collect(joining()),
                    usage.processes().orElse(List.of()).stream()
                        .map(process -> process.program() + " (pid " + process.pid() + ")")
                        .collect(joining(", ")));
                usage.warnings().forEach(listing::note);
              });
    }
    status.problems().forEach(problem -> listing.note("Problem: " + problem));
    return listing.toString();
  }

  private List<String> choose(boolean all, String[] names) {
    if (all == (names.length > 0)) {
      throw new IllegalArgumentException("name the devices, such as gpu1, or else give --all");
    }
    return all ? devices.list().stream().map(Device::name).toList() : List.of(names);
  }
}
