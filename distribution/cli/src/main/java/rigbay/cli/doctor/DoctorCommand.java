package rigbay.cli.doctor;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rigbay.api.Device;
import rigbay.api.DeviceStatus;
import rigbay.api.Devices;
import rigbay.api.Problem;
import rigbay.api.Quirk;
import rigbay.api.Status;
import rigbay.cli.doctor.steering.SteeringDoctor;
import rigbay.cli.output.JsonOption;
import rigbay.cli.output.Terminal;
import rigbay.cli.session.ExitStatus;
import rigbay.cli.session.Session;
import rigbay.cli.session.Subcommand;
import rigbay.internal.json.StatusJson;

/** {@code rigbay doctor}. */
@Command(
    name = "doctor",
    description = {
      "Exercises each free device, and says what is wrong and what to do.",
      "A device whose driver refuses a context, computes wrongly, crashes or hangs is quarantined"
          + " for all users, until it passes."
    },
    footer = {
      "",
      "Examples:",
      "  rigbay doctor",
      "  rigbay doctor --steering",
      "  RIGBAY_DOCTOR_TIMEOUT=2m rigbay doctor --json"
    })
final class DoctorCommand implements Subcommand {
  private static final int LABEL_WIDTH = 12;

  @Mixin private JsonOption json = new JsonOption();

  @Option(
      names = "--steering",
      description =
          "Instead, start a job on each free card, and check that every runtime in it sees exactly"
              + " that card. With --json, make a bug report.")
  private boolean steering;

  @Override
  public int run(Session session) throws IOException, InterruptedException {
    session.interruptOnSignal();
    Devices devices = session.devices();
    // Whoever runs this has often just mended something.
    devices.refresh();
    Status before = devices.status();
    var doctor = new Doctor(session.rigbay());
    // Other problems, such as a driver for cards that the machine lacks, are common and harmless.
    boolean bad = !Problem.messages(devices.problems(), Problem.Kind.BROKEN_DRIVER).isEmpty();
    bad |=
        steering
            ? SteeringDoctor.run(session, before, doctor.forStep(), json)
            : examine(doctor, session, before);
    session.terminal().problems(before.problems());
    if (before.devices().isEmpty()) {
      return ExitStatus.UNAVAILABLE;
    }
    return bad ? ExitStatus.FAILED : ExitStatus.OK;
  }

  /** Prints the report, and returns whether anything in it is bad. */
  private boolean examine(Doctor doctor, Session session, Status before)
      throws InterruptedException {
    Terminal terminal = session.terminal();
    Devices devices = session.devices();
    List<Map<String, Object>> objects = new ArrayList<>();
    boolean bad = false;
    for (DeviceStatus status : before.devices()) {
      Diagnosis diagnosis = doctor.examine(status);
      bad |= diagnosis.result().isBad();
      Optional<String> quarantine = quarantine(devices, status.device());
      if (json.wanted()) {
        objects.add(object(diagnosis, quarantine));
      } else {
        boolean ended = status.state() == DeviceStatus.State.QUARANTINED && quarantine.isEmpty();
        terminal.out(text(diagnosis, ended ? Optional.of("ended by this pass") : quarantine));
      }
    }
    if (json.wanted()) {
      Map<String, Object> report = new LinkedHashMap<>();
      report.put("devices", objects);
      report.put("problems", before.problems());
      json.print(report, terminal);
    } else if (before.devices().isEmpty()) {
      terminal.out("No devices.");
    }
    return bad;
  }

  private static Optional<String> quarantine(Devices devices, Device device) {
    return devices.status().devices().stream()
        .filter(each -> each.device().isCalled(device.fullName()))
        .filter(each -> each.state() == DeviceStatus.State.QUARANTINED)
        .findFirst()
        .map(each -> each.reason().orElse(""));
  }

  private static String text(Diagnosis diagnosis, Optional<String> quarantine) {
    Device device = diagnosis.device();
    var text = new StringJoiner("\n");
    String model = device.model().map(name -> " (" + name + ")").orElse("");
    text.add(Terminal.oneLine(device.name() + model + ": " + StatusJson.word(diagnosis.result())));
    diagnosis.finding().ifPresent(finding -> add(text, "finding", finding));
    diagnosis.factory().ifPresent(factory -> add(text, "factory", factory));
    for (Quirk quirk : diagnosis.quirks()) {
      add(text, "quirk", quirk.id() + ": " + quirk.symptom());
      add(text, "", "workaround: " + quirk.workaround());
      add(text, "", "source: " + quirk.source());
    }
    diagnosis
        .openGl()
        .ifPresent(
            place -> add(text, "OpenGL", (place.renderer() + "\n" + place.whyNotOnCard()).strip()));
    diagnosis.sharing().ifPresent(sharing -> add(text, "GL sharing", words(sharing)));
    quarantine.ifPresent(
        why ->
            add(
                text,
                "quarantine",
                quarantine.equals(diagnosis.finding()) ? "for this fault" : why));
    diagnosis.advice().ifPresent(advice -> add(text, "advice", advice));
    return text.toString();
  }

  private static String words(SharingResult sharing) {
    return StatusJson.word(sharing.outcome())
        + (sharing.why().isEmpty() ? "" : ": " + sharing.why());
  }

  private static void add(StringJoiner text, String label, String value) {
    String indent = " ".repeat(2 + LABEL_WIDTH);
    text.add(
        "  "
            + label
            + " ".repeat(LABEL_WIDTH - label.length())
            + value.replace("\n", "\n" + indent));
  }

  private static Map<String, Object> object(Diagnosis diagnosis, Optional<String> quarantine) {
    Map<String, Object> object = new LinkedHashMap<>();
    object.put("name", diagnosis.device().name());
    object.put("type", diagnosis.device().type());
    diagnosis.device().model().ifPresent(model -> object.put("model", model));
    object.put("result", StatusJson.word(diagnosis.result()));
    diagnosis.finding().ifPresent(finding -> object.put("finding", finding));
    diagnosis.factory().ifPresent(factory -> object.put("factory", factory));
    object.put("quirks", diagnosis.quirks().stream().map(DoctorCommand::object).toList());
    diagnosis.openGl().ifPresent(place -> object.put("opengl", place.renderer()));
    diagnosis
        .openGl()
        .map(GlPlace::whyNotOnCard)
        .filter(why -> !why.isEmpty())
        .ifPresent(why -> object.put("opengl_elsewhere", why));
    diagnosis
        .sharing()
        .ifPresent(sharing -> object.put("sharing", StatusJson.word(sharing.outcome())));
    diagnosis
        .sharing()
        .map(SharingResult::why)
        .filter(why -> !why.isEmpty())
        .ifPresent(why -> object.put("sharing_reason", why));
    quarantine.ifPresent(why -> object.put("quarantine", why));
    diagnosis.advice().ifPresent(advice -> object.put("advice", advice));
    return object;
  }

  private static Map<String, Object> object(Quirk quirk) {
    Map<String, Object> object = new LinkedHashMap<>();
    object.put("id", quirk.id());
    object.put("symptom", quirk.symptom());
    object.put("workaround", quirk.workaround());
    object.put("source", quirk.source());
    return object;
  }
}
