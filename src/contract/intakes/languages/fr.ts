import type { Translation } from './words.ts';

export const texts: Translation = {
  // The page as a whole
  'page.title': 'Envoyer des fichiers',
  'page.noScript': 'Activez JavaScript pour envoyer des fichiers ici.',
  'page.loading': 'Chargement…',
  'page.openUntil': 'Ouvert jusqu’au {date}',
  'page.poweredBy': 'Propulsé par Stowage',
  'page.continue': 'Continuer',
  'page.tryAgain': 'Réessayer',
  'page.required': 'Obligatoire',
  'page.optional': 'Facultatif',

  // Links that take no files
  'closed.expired': 'Ce lien a expiré',
  'closed.expiredOn': 'Il a expiré le {date}.',
  'closed.used': 'Ce lien a déjà été utilisé',
  'closed.complete': 'Cette demande est terminée',
  'closed.forGood': 'Aucun autre fichier n’est accepté.',
  'closed.disabled': 'Cette demande est fermée',
  'closed.forNow': 'Aucun fichier n’est accepté pour le moment.',
  'closed.unsent':
    'Les fichiers ajoutés n’ont pas été envoyés. Contactez la personne qui vous a transmis ce lien.',
  'closed.contact':
    'S’il vous reste des fichiers à envoyer, contactez la personne qui vous a transmis ce lien.',
  'closed.unknown': 'Ce lien ne fonctionne pas',
  'closed.checkLink':
    'Vérifiez que vous l’avez copié en entier. Si c’est le cas, demandez-en un nouveau à la personne qui vous l’a transmis.',
  'closed.unreachable': 'Impossible de charger cette page',

  // Gates
  'gate.sentBefore': 'Des fichiers ont été envoyés depuis ce navigateur le {date}.',
  'password.title': 'Saisissez le mot de passe',
  'password.lead': 'La personne qui vous a transmis ce lien vous le communique.',
  'password.label': 'Mot de passe',
  'password.show': 'Afficher la saisie',
  'password.hide': 'Masquer la saisie',
  'password.wrong': 'Ce mot de passe est incorrect. Vérifiez-le et réessayez.',
  'email.title': 'Confirmez votre adresse e-mail',
  'email.lead': 'Saisissez l’adresse à laquelle ce lien a été envoyé. Nous vous enverrons un code.',
  'email.label': 'Adresse e-mail',
  'email.submit': 'Recevoir un code',
  'email.invalid': 'Saisissez une adresse e-mail, par exemple nom@example.com.',
  'code.title': 'Consultez votre messagerie',
  'code.lead': 'Si l’adresse {email} a été invitée, un code est en route. Il est valable {minutes} minutes.',
  'code.label': 'Code à {digits} chiffres',
  'code.short': 'Saisissez les {digits} chiffres.',
  'code.wrong': 'Ce code est incorrect ou n’est plus valable. Vérifiez-le ou demandez-en un nouveau.',
  'code.hint': 'Rien reçu\u00a0? Regardez dans vos courriers indésirables.',
  'code.resent': 'Nous avons envoyé un nouveau code. Seul le plus récent est valable.',
  'code.wait': 'Vous pourrez demander un nouveau code dans {seconds} s',
  'code.resend': 'Envoyer un nouveau code',
  'code.otherAddress': 'Utiliser une autre adresse',

  // Why a visitor has to start again
  'visit.unlisted':
    'Votre adresse n’est plus autorisée pour cette page. Contactez la personne qui vous a transmis ce lien.',
  'visit.newPassword': 'Cette page a un nouveau mot de passe. Saisissez-le pour continuer.',
  'visit.newEmailGate': 'Cette page vous demande désormais de confirmer votre adresse e-mail.',
  'visit.filesKept': 'Vos fichiers sont conservés.',
  'visit.erased': 'Les fichiers que vous aviez ajoutés ont été effacés du serveur.',
  'visit.confirmAgain': 'Votre session a expiré. Confirmez à nouveau votre adresse e-mail pour continuer.',
  'visit.addAgain': 'Votre session précédente a expiré avant l’envoi. Ajoutez à nouveau vos fichiers.',

  // Fields
  'kind.image': 'images',
  'kind.document': 'documents',
  'kind.video': 'vidéos',
  'kind.audio': 'fichiers audio',
  'kind.archive': 'archives',
  'kind.code': 'fichiers de code',
  'kind.any': 'Tout fichier courant',
  'field.limit': '{kinds}, jusqu’à {size}',
  'field.limitEach': '{kinds}, jusqu’à {size} par fichier',
  'field.chooseOne': 'Choisir un fichier',
  'field.chooseMany': 'Choisir des fichiers',
  'field.addAnother': 'En ajouter un autre',
  'field.takePhoto': 'Prendre une photo',
  'field.dropOne': 'ou déposez-le ici',
  'field.dropMany': 'ou déposez-les ici',
  'field.added': { one: '{count} ajouté sur {most}', other: '{count} ajoutés sur {most}' },
  'field.upTo': 'Jusqu’à {count} fichiers',
  'field.removedLabel': 'Autres fichiers',
  'field.removed':
    'Ceci n’est plus demandé. Ce qui est prêt ici sera tout de même envoyé, sauf si vous le retirez.',

  // A file on its way
  'file.waiting': 'En attente',
  'file.progress': '{sent} sur {size}',
  'file.paused': 'En pause à {sent} sur {size}',
  'file.finishing': 'Finalisation…',
  'file.checking': 'Vérification du fichier…',
  'file.removing': 'Retrait…',
  'file.ready': 'Prêt',
  'file.upload': 'Transfert de {name}',
  'file.pause': 'Mettre {name} en pause',
  'file.resume': 'Reprendre {name}',
  'file.cancel': 'Annuler {name}',
  'file.dismiss': 'Ignorer {name}',
  'file.remove': 'Retirer {name}',
  'file.chooseAgain': 'Le choisir à nouveau',
  'file.replace': 'Remplacer',
  'file.offline': 'Vous êtes hors ligne. Le transfert reprendra au retour de la connexion.',
  'file.reconnecting': 'Reconnexion…',
  'file.serverBusy': 'Le serveur est occupé. Le transfert reprendra tout seul.',
  'file.duplicate': 'Ce fichier est déjà là, il n’a donc pas été ajouté à nouveau.',
  'file.notRemoved': 'Il n’a pas pu être retiré.',
  'file.gone': 'Ce fichier n’est plus sur le serveur. Choisissez-le à nouveau pour l’envoyer.',
  'file.interrupted': 'Ce transfert a été interrompu. Choisissez à nouveau le fichier pour continuer.',
  'file.stoppedElsewhere': 'Arrêté dans un autre onglet',
  'file.uploadingElsewhere': 'Transfert en cours dans un autre onglet',
  'spoken.uploading': 'Transfert de {name} en cours.',
  'spoken.removing': 'Retrait de {name} en cours.',
  'spoken.ready': '{name} est prêt.',

  // Files that are turned down
  'refused.noEnding':
    'Il s’agit d’un dossier ou d’un fichier sans extension telle que .pdf. Choisissez un autre fichier.',
  'refused.kind': 'Ce champ n’accepte que des {kinds}, pas de fichiers {ending}.',
  'refused.ending':
    'Les fichiers {ending} ne peuvent pas être envoyés. Enregistrez-le dans un format courant, comme {format}.',
  'refused.empty': 'Ce fichier est vide. S’il se trouve dans un stockage en ligne, téléchargez-le d’abord.',
  'refused.overLimit': 'Ce fichier dépasse la limite de {size}. Envoyez-en un plus petit.',
  'refused.full': {
    one: 'Ce champ n’accepte qu’un fichier. Retirez-le pour faire de la place.',
    other: 'Ce champ n’accepte que {count} fichiers. Retirez-en un pour faire de la place.',
  },
  'refused.name':
    'Le nom ou le type de ce fichier n’est pas accepté ici. Donnez-lui un nom plus simple ou choisissez-en un autre.',
  'refused.size': 'Ce fichier dépasse la taille autorisée. Envoyez-en un plus petit.',
  'refused.noPlace':
    'Il n’y a plus de place ici pour ce fichier. Retirez-le, ou faites de la place et choisissez-le à nouveau.',
  'refused.unreadable':
    'Le fichier n’a pas pu être lu. Il a peut-être été déplacé ou modifié\u00a0: choisissez-le à nouveau.',
  'refused.malware': 'Ce fichier n’a pas passé le contrôle de sécurité. Envoyez-en un autre.',
  'refused.program': 'Ce fichier est un programme. Les programmes sont refusés, quel que soit leur nom.',
  'refused.misnamed':
    'Ce fichier est en réalité un fichier {ending}. Donnez-lui cette extension et choisissez-le à nouveau.',
  'refused.content':
    'Le contenu de ce fichier ne correspond pas à son extension. Ouvrez-le, réenregistrez-le ou exportez-le, puis choisissez-le à nouveau.',
  'refused.unchecked':
    'Ce fichier n’a pas pu être vérifié. Renvoyez-le ou prévenez la personne qui vous a transmis ce lien.',
  'refused.byProxy':
    'Ce fichier dépasse la taille que le serveur laisse passer. Envoyez-en un plus petit ou prévenez la personne qui vous a transmis ce lien.',

  // Other errors
  'error.unexplained':
    'Cela n’a pas fonctionné. Réessayez ou prévenez la personne qui vous a transmis ce lien.',
  'error.answers': 'L’une de vos réponses est trop longue ou manquante. Vérifiez-les.',
  'error.network': 'La connexion a été perdue. Vérifiez-la, puis réessayez.',
  'error.noRoom':
    'Il n’y a plus de place pour d’autres fichiers pour le moment. Prévenez la personne qui vous a transmis ce lien.',
  'error.waitMinutes': {
    one: 'Trop de tentatives. Réessayez dans une minute.',
    other: 'Trop de tentatives. Réessayez dans {count} minutes.',
  },
  'error.waitHours': 'Trop de tentatives. Réessayez dans environ {count} heures.',
  'error.server': 'Le serveur rencontre un problème. Réessayez dans un instant.',

  // The form, and sending it
  'form.progress': 'Éléments obligatoires ajoutés\u00a0: {filled} sur {count}',
  'form.progressLabel': 'Éléments obligatoires',
  'form.finish': 'Pour terminer, appuyez sur «\u00a0Envoyer les fichiers\u00a0» ci-dessous.',
  'form.sendingAs': 'Vous envoyez en tant que {email}.',
  'form.notYou': 'Ce n’est pas vous\u00a0?',
  'form.details': 'Vos informations',
  'question.name': 'Votre nom',
  'question.reference': 'Référence',
  'question.note': 'Remarque',
  'send.button': 'Envoyer les fichiers',
  'send.waiting': { one: 'En attente de {count} fichier…', other: 'En attente de {count} fichiers…' },
  'send.sending': 'Envoi…',
  'send.keepOpen': 'Gardez cette page ouverte. Tout sera envoyé dès que le dernier fichier sera prêt.',
  'send.notYet': 'Ne pas encore envoyer',
  'send.once': 'Ce lien ne sert qu’une fois\u00a0: ajoutez tout avant d’envoyer.',
  'send.hint': 'Vous pouvez ajouter et retirer des fichiers jusqu’à l’envoi.',
  'send.changed': 'Les fichiers ont changé entre-temps. Vérifiez-les, puis envoyez à nouveau.',
  'send.failed': 'L’envoi n’a pas abouti.',
  'todo.addFile': 'Ajoutez un fichier ici avant d’envoyer.',
  'todo.addAny': 'Ajoutez au moins un fichier.',
  'todo.finish': 'Terminez le transfert de {name} ou retirez-le avant d’envoyer.',
  'todo.replace': 'Remplacez ou retirez {name} avant d’envoyer.',
  'todo.finishRemoving': 'Terminez le retrait de {name} avant d’envoyer.',
  'todo.answer': 'Remplissez ce champ avant d’envoyer.',
  'leftOut.question': {
    one: 'Envoyer sans ce fichier\u00a0?',
    other: 'Envoyer sans ces {count} fichiers\u00a0?',
  },
  'leftOut.send': { one: 'Envoyer sans ce fichier', other: 'Envoyer sans ces fichiers' },
  'leftOut.back': 'Retour',

  // The receipt
  'receipt.title': { one: '{count} fichier envoyé', other: '{count} fichiers envoyés' },
  'receipt.thanks': 'Merci.',
  'receipt.allArrived': 'Merci. Tout est bien arrivé, vous pouvez fermer cette page.',
  'receipt.leftOut': {
    one: '{count} fichier n’a pas été envoyé',
    other: '{count} fichiers n’ont pas été envoyés',
  },
  'receipt.deleted': {
    one: '{count} fichier envoyé n’est plus disponible et ne figure pas dans la liste.',
    other: '{count} fichiers envoyés ne sont plus disponibles et ne figurent pas dans la liste.',
  },
  'receipt.heading': 'Votre accusé de réception',
  'receipt.sent': 'Envoyé le',
  'receipt.email': 'E-mail',
  'receipt.number': 'Numéro de l’accusé',
  'receipt.print': 'Imprimer ou enregistrer',
  'receipt.more': 'Envoyer d’autres fichiers',

  // Mail
  'mail.codeSubject': '{code} est votre code pour {intake}',
  'mail.codeHeading': 'Votre code',
  'mail.codeLead': 'Saisissez ce code sur la page d’envoi pour continuer.',
  'mail.codeNote':
    'Il ne sert qu’une fois et reste valable {minutes} minutes. Si vous ne l’avez pas demandé, ignorez ce message.',
  'mail.linkSubject': 'Merci d’envoyer vos fichiers\u00a0: {intake}',
  'mail.linkLead': '{sender} vous demande ces fichiers\u00a0:',
  'mail.reminderSubject': 'Rappel\u00a0: {intake}',
  'mail.reminderLead': '{sender} attend toujours ces fichiers\u00a0:',
  'mail.optional': '{label} (facultatif)',
  'mail.button': 'Envoyer vos fichiers',
  'mail.noAccount': 'Aucun compte n’est nécessaire.',
  'mail.password': 'La page demande un mot de passe, que l’expéditeur vous communiquera.',
  'mail.emailGate': 'La page enverra un code à cette adresse pour vérifier qu’il s’agit bien de vous.',
  'mail.oneTime': 'Le lien ne permet qu’un seul envoi.',
  'mail.closes': 'Il expire le {date}.',

  // Personal links and reminders
  'request.needed': 'Il vous faut votre lien personnel',
  'request.neededLead':
    'Ouvrez le lien que vous avez reçu et vérifiez qu’il est complet. Si vous n’en avez pas, adressez-vous à la personne qui attend vos fichiers.',
  'request.dead':
    'Il est incomplet, ou a été remplacé ou retiré. Cherchez un e-mail plus récent ou contactez l’expéditeur.',
  'request.for': 'Ce lien est destiné à {name}.',
  'request.anyDevice': 'Rouvrez-le sur n’importe quel appareil pour continuer.',
  'request.hello': 'Bonjour {name},',
  'request.due': 'Merci de tout envoyer d’ici le {date}.',
  'request.wasDue': 'La date limite était le {date}.',
  'request.reference': 'Référence\u00a0: {reference}',
  'request.files': { one: '{label} ({count} fichier)', other: '{label} ({count} fichiers)' },
  'request.missing': {
    one: '{label} ({count} fichier manquant)',
    other: '{label} ({count} fichiers manquants)',
  },
  'request.replace': '{label}\u00a0: remplacer {name}',
  'request.onlySend':
    'Vos fichiers n’ont pas encore été envoyés à {sender}. Ouvrez le lien pour terminer et les envoyer.',
  'request.yours': 'Ce lien vous est personnel\u00a0: ne le transmettez pas.',
  'reminders.stop': 'Arrêter ces rappels',
  'reminders.on': 'Arrêter les rappels\u00a0?',
  'reminders.onLead':
    'Nous ne vous enverrons plus de rappels concernant {intake}. Votre lien restera valable.',
  'reminders.off': 'Les rappels sont arrêtés',
  'reminders.offLead': 'Vous ne recevrez plus de rappels concernant {intake}. Votre lien reste valable.',
  'reminders.resume': 'Réactiver les rappels',

  // Review
  'review.title': 'Des modifications sont nécessaires',
  'review.lead': {
    one: '{count} fichier vous a été retourné. Remplacez-le ou retirez-le, puis envoyez à nouveau.',
    other: '{count} fichiers vous ont été retournés. Remplacez-les ou retirez-les, puis envoyez à nouveau.',
  },
  'review.readyTitle': 'Vos modifications ne sont pas encore envoyées',
  'review.readyLead':
    'Vérifiez que rien ne manque, puis appuyez sur «\u00a0Envoyer les modifications\u00a0» ci-dessous.',
  'review.approved': 'Accepté',
  'review.rejected': 'Non accepté',
  'review.replaced': 'Remplacé par {name}',
  'review.send': 'Envoyer les modifications',
  'review.hint': 'Les fichiers acceptés restent tels quels.',
  'review.timedOut': 'Votre session a expiré. Pour continuer, ouvrez le lien reçu pour les modifications.',
  'review.pending': 'Vos fichiers vont maintenant être examinés.',
  'review.allApproved': 'Tous vos fichiers sont acceptés. Vous n’avez plus rien à faire.',
  'mail.changesSubject': 'Modifications nécessaires\u00a0: {intake}',
  'mail.changesLead': {
    one: '{sender} a examiné vos fichiers et vous demande de remplacer celui-ci\u00a0:',
    other: '{sender} a examiné vos fichiers et vous demande de remplacer ces {count} fichiers\u00a0:',
  },
  'mail.changesFile': '{name} ({label})',
  'mail.changesApproved': {
    one: '{count} autre fichier est accepté\u00a0: inutile de le renvoyer.',
    other: '{count} autres fichiers sont acceptés\u00a0: inutile de les renvoyer.',
  },
  'mail.changesButton': 'Remplacer vos fichiers',
  'mail.changesOwn': 'Ce lien ouvre votre envoi\u00a0: ne le transmettez pas.',

  // Custom questions, and the fewest files
  'field.exactly': '{count} fichiers requis',
  'field.between': 'De {least} à {count} fichiers',
  'field.addedOfLeast': {
    one: '{count} ajouté, au moins {least} requis',
    other: '{count} ajoutés, au moins {least} requis',
  },
  'todo.addMore': {
    one: 'Ajoutez encore {count} fichier ici avant d’envoyer.',
    other: 'Ajoutez encore {count} fichiers ici avant d’envoyer.',
  },
  'todo.choose': 'Choisissez une réponse avant d’envoyer.',
  'todo.consent': 'Cochez cette case avant d’envoyer.',
  'response.yes': 'Oui',
  'response.no': 'Non',
  'response.choose': 'Choisir…',
  'response.clear': 'Effacer la réponse',
  'response.notNumber': 'Saisissez un nombre, par exemple {example}.',
  'response.unclearNumber': 'Écrivez ce nombre sans séparateur de milliers, par exemple {example}.',
  'response.longNumber': 'Saisissez un nombre de 15 chiffres au plus.',
  'response.notDate': 'Saisissez une date complète, avec l’année sur quatre chiffres.',
  'response.tooLong': 'Cette réponse est trop longue. Raccourcissez-la.',
};
