import { serve } from 'renuncio';
import { game } from './game.mjs';

serve({ name: 'chess.js', game });
