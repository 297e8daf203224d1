import type { Translation } from './words.ts';

export const texts: Translation = {
  // The page as a whole
  'page.title': 'Dateien senden',
  'page.noScript': 'Aktivieren Sie JavaScript, um hier Dateien zu senden.',
  'page.loading': 'Wird geladen…',
  'page.openUntil': 'Geöffnet bis {date}',
  'page.poweredBy': 'Bereitgestellt mit Stowage',
  'page.continue': 'Weiter',
  'page.tryAgain': 'Erneut versuchen',
  'page.required': 'Erforderlich',
  'page.optional': 'Optional',

  // Links that take no files
  'closed.expired': 'Dieser Link ist abgelaufen',
  'closed.expiredOn': 'Er war bis {date} gültig.',
  'closed.used': 'Dieser Link wurde bereits verwendet',
  'closed.complete': 'Diese Anfrage ist abgeschlossen',
  'closed.forGood': 'Es werden keine weiteren Dateien angenommen.',
  'closed.disabled': 'Diese Anfrage ist geschlossen',
  'closed.forNow': 'Zurzeit werden keine Dateien angenommen.',
  'closed.unsent':
    'Ihre Dateien wurden nicht gesendet. Wenden Sie sich an die Person, von der Sie diesen Link haben.',
  'closed.contact':
    'Wenn Sie noch Dateien senden möchten, wenden Sie sich an die Person, von der Sie diesen Link haben.',
  'closed.unknown': 'Dieser Link funktioniert nicht',
  'closed.checkLink':
    'Prüfen Sie, ob Sie ihn vollständig kopiert haben. Falls ja, bitten Sie die Person, von der Sie ihn haben, um einen neuen.',
  'closed.unreachable': 'Die Seite konnte nicht geladen werden',

  // Gates
  'gate.sentBefore': 'Aus diesem Browser wurden am {date} Dateien gesendet.',
  'password.title': 'Passwort eingeben',
  'password.lead': 'Sie erhalten es von der Person, von der Sie diesen Link haben.',
  'password.label': 'Passwort',
  'password.show': 'Eingabe anzeigen',
  'password.hide': 'Eingabe verbergen',
  'password.wrong': 'Das Passwort stimmt nicht. Prüfen Sie es und versuchen Sie es erneut.',
  'email.title': 'E-Mail-Adresse bestätigen',
  'email.lead':
    'Geben Sie die Adresse ein, an die dieser Link gesendet wurde. Wir schicken Ihnen einen Code.',
  'email.label': 'E-Mail-Adresse',
  'email.submit': 'Code anfordern',
  'email.invalid': 'Geben Sie eine E-Mail-Adresse ein, zum Beispiel name@example.com.',
  'code.title': 'Sehen Sie in Ihr Postfach',
  'code.lead': 'Wenn {email} eingeladen wurde, ist ein Code unterwegs. Er gilt {minutes} Minuten.',
  'code.label': '{digits}-stelliger Code',
  'code.short': 'Geben Sie alle {digits} Ziffern ein.',
  'code.wrong': 'Der Code ist falsch oder nicht mehr gültig. Prüfen Sie ihn oder fordern Sie einen neuen an.',
  'code.hint': 'Keine E-Mail? Sehen Sie im Spam-Ordner nach.',
  'code.resent': 'Wir haben einen neuen Code gesendet. Nur der neueste gilt.',
  'code.wait': 'In {seconds} s können Sie einen neuen Code anfordern',
  'code.resend': 'Neuen Code senden',
  'code.otherAddress': 'Andere Adresse verwenden',

  // Why a visitor has to start again
  'visit.unlisted':
    'Ihre Adresse ist für diese Seite nicht mehr zugelassen. Wenden Sie sich an die Person, von der Sie diesen Link haben.',
  'visit.newPassword': 'Diese Seite hat ein neues Passwort. Geben Sie es ein, um fortzufahren.',
  'visit.newEmailGate': 'Für diese Seite müssen Sie jetzt Ihre E-Mail-Adresse bestätigen.',
  'visit.filesKept': 'Ihre Dateien bleiben erhalten.',
  'visit.erased': 'Die Dateien, die Sie zuvor hinzugefügt haben, wurden vom Server gelöscht.',
  'visit.confirmAgain':
    'Ihre Sitzung ist abgelaufen. Bestätigen Sie Ihre E-Mail-Adresse erneut, um fortzufahren.',
  'visit.addAgain': 'Ihre letzte Sitzung ist vor dem Senden abgelaufen. Fügen Sie Ihre Dateien erneut hinzu.',

  // Fields
  'kind.image': 'Bilder',
  'kind.document': 'Dokumente',
  'kind.video': 'Videos',
  'kind.audio': 'Audiodateien',
  'kind.archive': 'Archive',
  'kind.code': 'Codedateien',
  'kind.any': 'Alle gängigen Dateien',
  'field.limit': '{kinds}, bis {size}',
  'field.limitEach': '{kinds}, jeweils bis {size}',
  'field.chooseOne': 'Datei auswählen',
  'field.chooseMany': 'Dateien auswählen',
  'field.addAnother': 'Weitere hinzufügen',
  'field.takePhoto': 'Foto aufnehmen',
  'field.dropOne': 'oder hier ablegen',
  'field.dropMany': 'oder hier ablegen',
  'field.added': '{count} von {most} hinzugefügt',
  'field.upTo': 'Bis zu {count} Dateien',
  'field.removedLabel': 'Weitere Dateien',
  'field.removed':
    'Dies wird nicht mehr benötigt. Was hier bereit ist, wird trotzdem gesendet, sofern Sie es nicht entfernen.',

  // A file on its way
  'file.waiting': 'In der Warteschlange',
  'file.progress': '{sent} von {size}',
  'file.paused': 'Angehalten bei {sent} von {size}',
  'file.finishing': 'Wird abgeschlossen…',
  'file.checking': 'Datei wird geprüft…',
  'file.removing': 'Wird entfernt…',
  'file.ready': 'Bereit',
  'file.upload': 'Hochladen von {name}',
  'file.pause': '{name} anhalten',
  'file.resume': '{name} fortsetzen',
  'file.cancel': '{name} abbrechen',
  'file.dismiss': '{name} verwerfen',
  'file.remove': '{name} entfernen',
  'file.chooseAgain': 'Erneut auswählen',
  'file.replace': 'Ersetzen',
  'file.offline': 'Sie sind offline. Es geht weiter, sobald Sie wieder online sind.',
  'file.reconnecting': 'Verbindung wird wiederhergestellt…',
  'file.serverBusy': 'Der Server ist ausgelastet. Es geht von selbst weiter.',
  'file.duplicate': 'Diese Datei ist schon da und wurde nicht noch einmal hinzugefügt.',
  'file.notRemoved': 'Sie konnte nicht entfernt werden.',
  'file.gone': 'Diese Datei liegt nicht mehr auf dem Server. Wählen Sie sie erneut aus, um sie zu senden.',
  'file.interrupted': 'Das Hochladen wurde unterbrochen. Wählen Sie die Datei erneut aus, um fortzufahren.',
  'file.stoppedElsewhere': 'In einem anderen Tab gestoppt',
  'file.uploadingElsewhere': 'Wird in einem anderen Tab hochgeladen',
  'spoken.uploading': '{name} wird hochgeladen.',
  'spoken.removing': '{name} wird entfernt.',
  'spoken.ready': '{name} ist bereit.',

  // Files that are turned down
  'refused.noEnding':
    'Das ist ein Ordner oder eine Datei ohne Endung wie .pdf. Wählen Sie eine andere Datei.',
  'refused.kind': 'Hier sind nur {kinds} möglich, keine {ending}-Dateien.',
  'refused.ending':
    '{ending}-Dateien können nicht gesendet werden. Speichern Sie die Datei in einem gängigen Format wie {format}.',
  'refused.empty': 'Diese Datei ist leer. Liegt sie in einem Cloud-Speicher, laden Sie sie zuerst herunter.',
  'refused.overLimit': 'Diese Datei ist größer als die erlaubten {size}. Senden Sie eine kleinere.',
  'refused.full': {
    one: 'Hier ist nur {count} Datei möglich. Entfernen Sie die vorhandene, um Platz zu schaffen.',
    other: 'Hier sind nur {count} Dateien möglich. Entfernen Sie eine, um Platz zu schaffen.',
  },
  'refused.name':
    'Name oder Typ dieser Datei ist hier nicht zulässig. Geben Sie ihr einen einfacheren Namen oder wählen Sie eine andere.',
  'refused.size': 'Diese Datei ist zu groß. Senden Sie eine kleinere.',
  'refused.noPlace':
    'Für diese Datei ist hier kein Platz mehr. Entfernen Sie sie, oder schaffen Sie Platz und wählen Sie sie erneut aus.',
  'refused.unreadable':
    'Die Datei konnte nicht gelesen werden. Vielleicht wurde sie verschoben oder geändert. Wählen Sie sie erneut aus.',
  'refused.malware': 'Diese Datei hat die Sicherheitsprüfung nicht bestanden. Senden Sie eine andere.',
  'refused.program': 'Diese Datei ist ein Programm. Programme werden unter keinem Namen angenommen.',
  'refused.misnamed':
    'Diese Datei ist eigentlich eine {ending}-Datei. Geben Sie ihr diese Endung und wählen Sie sie erneut aus.',
  'refused.content':
    'Der Inhalt dieser Datei passt nicht zu ihrer Endung. Öffnen Sie sie, speichern oder exportieren Sie sie neu und wählen Sie sie erneut aus.',
  'refused.unchecked':
    'Diese Datei konnte nicht geprüft werden. Senden Sie sie erneut oder informieren Sie die Person, von der Sie diesen Link haben.',
  'refused.byProxy':
    'Diese Datei ist größer, als der Server zulässt. Senden Sie eine kleinere oder informieren Sie die Person, von der Sie diesen Link haben.',

  // Other errors
  'error.unexplained':
    'Das hat nicht geklappt. Versuchen Sie es erneut oder informieren Sie die Person, von der Sie diesen Link haben.',
  'error.answers': 'Eine Ihrer Angaben ist zu lang oder fehlt. Bitte prüfen Sie Ihre Angaben.',
  'error.network': 'Die Verbindung wurde unterbrochen. Prüfen Sie sie und versuchen Sie es erneut.',
  'error.noRoom':
    'Zurzeit ist kein Platz für weitere Dateien. Informieren Sie die Person, von der Sie diesen Link haben.',
  'error.waitMinutes': {
    one: 'Zu viele Versuche. Versuchen Sie es in einer Minute erneut.',
    other: 'Zu viele Versuche. Versuchen Sie es in {count} Minuten erneut.',
  },
  'error.waitHours': 'Zu viele Versuche. Versuchen Sie es in etwa {count} Stunden erneut.',
  'error.server': 'Der Server hat gerade ein Problem. Versuchen Sie es gleich noch einmal.',

  // The form, and sending it
  'form.progress': 'Erforderliche Unterlagen: {filled} von {count} hinzugefügt',
  'form.progressLabel': 'Erforderliche Unterlagen',
  'form.finish': 'Wählen Sie zum Abschluss unten „Dateien senden“.',
  'form.sendingAs': 'Sie senden als {email}.',
  'form.notYou': 'Das sind nicht Sie?',
  'form.details': 'Ihre Angaben',
  'question.name': 'Ihr Name',
  'question.reference': 'Referenz',
  'question.note': 'Anmerkung',
  'send.button': 'Dateien senden',
  'send.waiting': { one: 'Warten auf {count} Datei…', other: 'Warten auf {count} Dateien…' },
  'send.sending': 'Wird gesendet…',
  'send.keepOpen':
    'Lassen Sie diese Seite geöffnet. Sobald die letzte Datei bereit ist, wird alles gesendet.',
  'send.notYet': 'Noch nicht senden',
  'send.once': 'Dieser Link gilt nur einmal. Fügen Sie daher vor dem Senden alles hinzu.',
  'send.hint': 'Bis zum Senden können Sie Dateien hinzufügen und entfernen.',
  'send.changed': 'Die Dateien haben sich inzwischen geändert. Prüfen Sie sie und senden Sie erneut.',
  'send.failed': 'Das Senden wurde nicht abgeschlossen.',
  'todo.addFile': 'Fügen Sie hier vor dem Senden eine Datei hinzu.',
  'todo.addAny': 'Fügen Sie mindestens eine Datei hinzu.',
  'todo.finish': 'Laden Sie {name} vor dem Senden fertig hoch oder entfernen Sie die Datei.',
  'todo.replace': 'Ersetzen oder entfernen Sie {name} vor dem Senden.',
  'todo.finishRemoving': 'Schließen Sie vor dem Senden das Entfernen von {name} ab.',
  'todo.answer': 'Füllen Sie dies vor dem Senden aus.',
  'leftOut.question': { one: 'Ohne diese Datei senden?', other: 'Ohne diese {count} Dateien senden?' },
  'leftOut.send': { one: 'Ohne die Datei senden', other: 'Ohne die Dateien senden' },
  'leftOut.back': 'Zurück',

  // The receipt
  'receipt.title': { one: '{count} Datei gesendet', other: '{count} Dateien gesendet' },
  'receipt.thanks': 'Vielen Dank.',
  'receipt.allArrived': 'Vielen Dank. Alles ist angekommen, Sie können diese Seite schließen.',
  'receipt.leftOut': {
    one: '{count} Datei wurde nicht gesendet',
    other: '{count} Dateien wurden nicht gesendet',
  },
  'receipt.deleted': {
    one: '{count} gesendete Datei ist nicht mehr verfügbar und daher nicht aufgeführt.',
    other: '{count} gesendete Dateien sind nicht mehr verfügbar und daher nicht aufgeführt.',
  },
  'receipt.heading': 'Ihre Empfangsbestätigung',
  'receipt.sent': 'Gesendet',
  'receipt.email': 'E-Mail',
  'receipt.number': 'Belegnummer',
  'receipt.print': 'Drucken oder speichern',
  'receipt.more': 'Weitere Dateien senden',

  // Mail
  'mail.codeSubject': '{code} ist Ihr Code für {intake}',
  'mail.codeHeading': 'Ihr Code',
  'mail.codeLead': 'Geben Sie diesen Code auf der Upload-Seite ein, um fortzufahren.',
  'mail.codeNote':
    'Er gilt einmal und für {minutes} Minuten. Wenn Sie ihn nicht angefordert haben, ignorieren Sie diese E-Mail.',
  'mail.linkSubject': 'Bitte senden Sie Ihre Dateien: {intake}',
  'mail.linkLead': '{sender} bittet Sie um diese Dateien:',
  'mail.reminderSubject': 'Erinnerung: {intake}',
  'mail.reminderLead': '{sender} wartet noch auf diese Dateien:',
  'mail.optional': '{label} (optional)',
  'mail.button': 'Dateien senden',
  'mail.noAccount': 'Sie brauchen kein Konto.',
  'mail.password': 'Die Seite fragt nach einem Passwort, das Sie vom Absender erhalten.',
  'mail.emailGate': 'Die Seite schickt einen Code an diese Adresse, um zu prüfen, dass Sie es sind.',
  'mail.oneTime': 'Der Link gilt für eine Einsendung.',
  'mail.closes': 'Er ist bis {date} gültig.',

  // Personal links and reminders
  'request.needed': 'Sie brauchen Ihren persönlichen Link',
  'request.neededLead':
    'Öffnen Sie den Link, den Sie erhalten haben, und prüfen Sie, ob er vollständig ist. Haben Sie keinen, fragen Sie die Person, die Ihre Dateien benötigt.',
  'request.dead':
    'Er ist unvollständig, wurde ersetzt oder zurückgezogen. Suchen Sie nach einer neueren E-Mail oder fragen Sie den Absender.',
  'request.for': 'Dieser Link ist für {name}.',
  'request.anyDevice': 'Sie können ihn auf jedem Gerät wieder öffnen und weitermachen.',
  'request.hello': 'Guten Tag {name},',
  'request.due': 'Bitte senden Sie alles bis zum {date}.',
  'request.wasDue': 'Die Frist ist am {date} abgelaufen.',
  'request.reference': 'Referenz: {reference}',
  'request.files': { one: '{label} ({count} Datei)', other: '{label} ({count} Dateien)' },
  'request.missing': { one: '{label} ({count} Datei fehlt)', other: '{label} ({count} Dateien fehlen)' },
  'request.replace': '{label}: {name} ersetzen',
  'request.onlySend':
    'Ihre Dateien wurden noch nicht an {sender} gesendet. Öffnen Sie den Link, um abzuschließen und sie zu senden.',
  'request.yours': 'Dieser Link ist nur für Sie. Bitte geben Sie ihn nicht weiter.',
  'reminders.stop': 'Diese Erinnerungen abbestellen',
  'reminders.on': 'Erinnerungen abbestellen?',
  'reminders.onLead': 'Wir senden Ihnen dann keine Erinnerungen zu {intake} mehr. Ihr Link bleibt gültig.',
  'reminders.off': 'Erinnerungen sind abbestellt',
  'reminders.offLead': 'Sie erhalten keine Erinnerungen zu {intake} mehr. Ihr Link bleibt gültig.',
  'reminders.resume': 'Doch wieder erinnern',

  // Review
  'review.title': 'Es sind Änderungen nötig',
  'review.lead': {
    one: '{count} Datei kam zurück. Ersetzen oder entfernen Sie sie und senden Sie erneut.',
    other: '{count} Dateien kamen zurück. Ersetzen oder entfernen Sie sie und senden Sie erneut.',
  },
  'review.readyTitle': 'Ihre Änderungen sind noch nicht gesendet',
  'review.readyLead': 'Prüfen Sie, ob nichts fehlt, und wählen Sie dann unten „Änderungen senden“.',
  'review.approved': 'Angenommen',
  'review.rejected': 'Nicht angenommen',
  'review.replaced': 'Ersetzt durch {name}',
  'review.send': 'Änderungen senden',
  'review.hint': 'Angenommene Dateien bleiben, wie sie sind.',
  'review.timedOut':
    'Ihre Sitzung ist abgelaufen. Öffnen Sie den Link, den Sie für die Änderungen erhalten haben, um fortzufahren.',
  'review.pending': 'Ihre Dateien werden nun geprüft.',
  'review.allApproved': 'Alle Ihre Dateien wurden angenommen. Sie müssen nichts weiter tun.',
  'mail.changesSubject': 'Änderungen nötig: {intake}',
  'mail.changesLead': {
    one: '{sender} hat Ihre Dateien geprüft und bittet Sie, diese zu ersetzen:',
    other: '{sender} hat Ihre Dateien geprüft und bittet Sie, diese {count} zu ersetzen:',
  },
  'mail.changesFile': '{name} ({label})',
  'mail.changesApproved': {
    one: '{count} weitere Datei wurde angenommen und muss nicht erneut gesendet werden.',
    other: '{count} weitere Dateien wurden angenommen und müssen nicht erneut gesendet werden.',
  },
  'mail.changesButton': 'Dateien ersetzen',
  'mail.changesOwn': 'Dieser Link öffnet Ihre Einsendung. Bitte geben Sie ihn nicht weiter.',

  // Custom questions, and the fewest files
  'field.exactly': '{count} Dateien benötigt',
  'field.between': '{least} bis {count} Dateien',
  'field.addedOfLeast': '{count} hinzugefügt, mindestens {least} benötigt',
  'todo.addMore': {
    one: 'Fügen Sie hier vor dem Senden noch {count} Datei hinzu.',
    other: 'Fügen Sie hier vor dem Senden noch {count} Dateien hinzu.',
  },
  'todo.choose': 'Wählen Sie vor dem Senden eine Antwort.',
  'todo.consent': 'Setzen Sie vor dem Senden dieses Häkchen.',
  'response.yes': 'Ja',
  'response.no': 'Nein',
  'response.choose': 'Auswählen…',
  'response.clear': 'Antwort löschen',
  'response.notNumber': 'Geben Sie eine Zahl ein, zum Beispiel {example}.',
  'response.unclearNumber': 'Schreiben Sie diese Zahl ohne Tausendertrennzeichen, zum Beispiel {example}.',
  'response.longNumber': 'Geben Sie eine Zahl mit höchstens 15 Ziffern ein.',
  'response.notDate': 'Geben Sie ein vollständiges Datum mit vierstelliger Jahreszahl ein.',
  'response.tooLong': 'Diese Antwort ist zu lang. Bitte kürzen Sie sie.',
};
