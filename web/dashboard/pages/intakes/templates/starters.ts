/** The templates that every workspace has. Each is a start to edit, so it asks only what nearly everybody needs. */
import { Briefcase, Camera, House, Landmark, type LucideIcon, Palette, Store } from 'lucide-react';
import type { FieldCategory } from '../../../../../src/contract/intakes/rules.ts';
import type { TemplateSettings } from '../../../../../src/contract/intakes/templates.ts';

type Field = TemplateSettings['uploadFields'][number];

export interface Starter {
  icon: LucideIcon;
  name: string;
  settings: TemplateSettings;
}

const SCANS: FieldCategory[] = ['image', 'document'];
const OPTIONAL = { required: false };

function field(label: string, description: string, more: Partial<Field> = {}): Field {
  return { label, description, required: true, minFiles: 1, maxFiles: 1, allowedCategories: SCANS, ...more };
}

function settingsOf(
  name: string,
  welcomeText: string,
  uploadFields: Field[],
  more: Partial<TemplateSettings> = {},
): TemplateSettings {
  return {
    name,
    accessMode: 'public',
    uploadFields,
    questions: { name: 'required', reference: 'off', note: 'optional' },
    customQuestions: [],
    review: true,
    language: null,
    replyTo: null,
    reminders: { daysBefore: [], daysAfter: [] },
    folderPerSubmission: true,
    maxFileSize: null,
    retentionDays: null,
    branding: { logo: null, color: null, welcomeText, thankYouText: null },
    ...more,
  };
}

/** For people whom the owner knows by name, and chases. */
const BY_PERSONAL_LINK: Partial<TemplateSettings> = {
  accessMode: 'personal',
  questions: { name: 'off', reference: 'off', note: 'optional' },
  reminders: { daysBefore: [7, 1], daysAfter: [3] },
};

const IDENTITY = field(
  'Proof of identity',
  'The photo page of your passport, or both sides of your identity card.',
  { maxFiles: 2 },
);

export const STARTERS: Starter[] = [
  {
    icon: Landmark,
    name: 'Tax return',
    settings: settingsOf(
      'Documents for your tax return',
      'Add what you have now, and come back by your link for the rest. Send once everything is here.',
      [
        field('Income statements', 'The yearly statement from each employer or pension provider.', {
          maxFiles: 10,
        }),
        field('Bank and investment statements', 'Yearly summaries of interest, dividends and gains.', {
          ...OPTIONAL,
          maxFiles: 10,
        }),
        field(
          'Receipts for deductions',
          'Work costs, donations, childcare and medical bills. A ZIP is fine.',
          { ...OPTIONAL, maxFiles: 10, allowedCategories: [...SCANS, 'archive'] },
        ),
        field('Last tax assessment', 'Only if we did not prepare your last return.', OPTIONAL),
      ],
      {
        ...BY_PERSONAL_LINK,
        customQuestions: [
          {
            key: 'changes',
            label: 'Did your address, marital status or number of children change?',
            type: 'yes_no',
            required: true,
          },
        ],
      },
    ),
  },
  {
    icon: House,
    name: 'Rental application',
    settings: settingsOf(
      'Your rental application',
      'Clear photos taken with your phone are fine.',
      [
        IDENTITY,
        field('Payslips', 'Your last three.', { minFiles: 3, maxFiles: 3 }),
        field('Landlord’s reference', 'From your present or last landlord.', OPTIONAL),
      ],
      {
        customQuestions: [
          { key: 'email', label: 'Your email address', type: 'text', required: true },
          { key: 'move-in', label: 'When would you like to move in?', type: 'date', required: true },
          { key: 'people', label: 'How many people will live there?', type: 'number', required: true },
        ],
      },
    ),
  },
  {
    icon: Briefcase,
    name: 'New employee',
    settings: settingsOf(
      'Before your first day',
      'Welcome. We need these to set up your pay and your accounts.',
      [
        field('Signed contract', 'Every page, in one file if you can.', { maxFiles: 10 }),
        IDENTITY,
        field('Bank details', 'A letter or statement that shows your name and account number.'),
        field('Qualifications', 'Certificates or licences that your role needs.', {
          ...OPTIONAL,
          maxFiles: 5,
        }),
      ],
      {
        ...BY_PERSONAL_LINK,
        customQuestions: [
          {
            key: 'emergency-contact',
            label: 'Whom should we call in an emergency, and on which number?',
            type: 'text',
            required: true,
          },
        ],
      },
    ),
  },
  {
    icon: Camera,
    name: 'Insurance claim',
    settings: settingsOf(
      'Report damage',
      'Give your policy number as the reference.',
      [
        field('Photos of the damage', 'At least one from a distance and one from close by.', {
          minFiles: 2,
          maxFiles: 10,
          allowedCategories: ['image', 'video'],
        }),
        field('Receipts and repair quotes', 'What it cost, and what mending it will cost.', {
          ...OPTIONAL,
          maxFiles: 10,
        }),
        field('Police report', 'After a theft or a road accident.', OPTIONAL),
      ],
      {
        questions: { name: 'required', reference: 'required', note: 'off' },
        customQuestions: [
          { key: 'date', label: 'When did it happen?', type: 'date', required: true },
          { key: 'account', label: 'What happened?', type: 'long_text', required: true },
          {
            key: 'declaration',
            label: 'What I have stated is true and complete.',
            type: 'consent',
            required: true,
          },
        ],
      },
    ),
  },
  {
    icon: Store,
    name: 'New supplier',
    settings: settingsOf(
      'Register as a supplier',
      'We need these before we can place an order or pay an invoice.',
      [
        field('Company registration', 'A recent extract from the register.'),
        field('Bank confirmation', 'A letter from your bank with the account holder and number.'),
        field('Insurance certificate', 'Your current liability cover.', OPTIONAL),
      ],
      {
        ...BY_PERSONAL_LINK,
        customQuestions: [{ key: 'tax-number', label: 'VAT or tax number', type: 'text', required: true }],
      },
    ),
  },
  {
    icon: Palette,
    name: 'Website content',
    settings: settingsOf(
      'Content for your website',
      'Send originals where you have them, however large.',
      [
        field('Logo', 'An SVG or PDF is best.', { maxFiles: 5, allowedCategories: [] }),
        field('Texts', 'One document for each page, or all in one.', {
          maxFiles: 10,
          allowedCategories: ['document'],
        }),
        field('Photos and videos', 'Put more than ten in a ZIP.', {
          ...OPTIONAL,
          maxFiles: 10,
          allowedCategories: ['image', 'video', 'archive'],
        }),
      ],
      {
        review: false,
        customQuestions: [
          {
            key: 'rights',
            label: 'We have the right to publish all that we send.',
            type: 'consent',
            required: true,
          },
        ],
      },
    ),
  },
];
